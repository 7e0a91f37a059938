// The files that an instructor reads or uploads.
#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// A graded file. Findings in the student's own source name the file "kernel.cu".
struct Work {
  std::string source;
  report::Verdict verdict;
};

// By the student's and the lesson's places. Called for one at a time, so that memory stays flat.
using WorkLoader = std::function<std::optional<Work>(std::size_t student, std::size_t lesson)>;

// What `clinic check` would print for it, without colour. It quotes nothing but `work.source`.
std::string plain_report(const Work& work);

// Throws, naming the cause, unless the platform's own sheet can be filled in.
void check_worksheet(const std::filesystem::path& worksheet);

// Returns what the instructor should be told, such as a student whom the worksheet lacks.
std::vector<std::string> write_reports(const Gradebook& book, const WorkLoader& load,
                                       const std::optional<std::filesystem::path>& worksheet,
                                       const std::filesystem::path& folder);

}  // namespace clinic::classroom
