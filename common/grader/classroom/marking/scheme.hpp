// The marking scheme: which lessons count, what each is worth, and the credit for each stage.
#pragma once

#include <array>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "grader/lesson.hpp"

namespace clinic::classroom {

// The shares of the stages from `build` to `efficiency`. The last is above 0.
using Credit = std::array<double, static_cast<std::size_t>(report::Stage::gpu)>;
inline constexpr Credit kDefaultCredit{1, 1, 1, 1, 3, 2, 2};
inline constexpr double kDefaultWeight = 10;

struct Scheme {
  std::string assignment = "Kernel Clinic";
  std::vector<grader::Lesson> lessons;  // In the course's order.
  std::vector<double> weights;          // The full marks of each.
  Credit credit = kDefaultCredit;
  // The instructor's own scores: by a student's name or id, then by the lesson's name.
  std::map<std::string, std::map<std::string, double>> by_hand;
};

// The names of the lessons in a list such as "01-12,14,prefix_scan", in the course's order.
// Throws std::invalid_argument if there are none, or if a part names none.
std::vector<std::string> select_lessons(const std::vector<grader::Lesson>& course,
                                        std::string_view list);

// `lessons` replaces the marks file's list. With neither, the whole course counts.
// Throws std::invalid_argument, naming the line, if the file is wrong.
Scheme load_scheme(const std::vector<grader::Lesson>& course,
                   const std::optional<std::filesystem::path>& marks_file,
                   const std::optional<std::string>& lessons);

}  // namespace clinic::classroom
