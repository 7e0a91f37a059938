// Writing a copy of the course into a folder, for the first time or over an earlier one.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/course_copy.hpp"

namespace clinic::grader {

// Paths within the folder.
struct Changes {
  std::vector<std::string> added;
  std::vector<std::string> refreshed;
  std::vector<std::string> removed;  // The copy has dropped them, and nobody had edited them.
  std::vector<std::string> kept;     // Edited, or somebody's own, and so not brought up to date.
};

// The file `record`, in the folder, has a version line and then a digest of each file as it was
// delivered. Only a file that still matches it is ever replaced or removed. Throws
// std::invalid_argument, having written nothing, if the folder has files but no such record.
Changes deliver(const CourseCopy& copy, const std::filesystem::path& folder,
                const std::filesystem::path& record);

}  // namespace clinic::grader
