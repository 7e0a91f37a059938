// The zip that Gradescope makes an autograder of, and the settings that travel in it.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/marking/scheme.hpp"

namespace clinic::classroom {

struct AutograderSettings {
  std::uint64_t seed = 0;
  std::optional<std::string> lessons;  // In place of the marks file's list.
  std::chrono::seconds time{};         // For one submission. Lessons past it are not graded.
  std::string visibility = "visible";  // Of each lesson's test, in Gradescope's words.
};

struct Autograder {
  AutograderSettings settings;
  std::vector<grader::Lesson> course;
  Scheme scheme;  // Without `by_hand`: Gradescope's own page is the place for that.
};

// The whole course's starters go in, so that a file for another assignment is known for what it is.
void write_autograder(const std::filesystem::path& zip, const AutograderSettings& settings,
                      const std::vector<grader::Lesson>& course,
                      const std::optional<std::filesystem::path>& marks_file);

// Nothing unless `write_autograder` wrote that file.
std::optional<std::uint64_t> autograder_seed(const std::filesystem::path& zip);

// From the folder that the zip was unpacked into. Throws if it is not whole.
Autograder load_autograder(const std::filesystem::path& source);

}  // namespace clinic::classroom
