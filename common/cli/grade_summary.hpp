// What `clinic grade` says at its end: where the files are, and what needs attention.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/classroom/marking/marking.hpp"

namespace clinic::cli {

// `remarks` are those of write_reports, which has filled `folder`.
std::string class_summary(const classroom::Gradebook& book, const classroom::Failures& failures,
                          const std::vector<std::string>& remarks,
                          const std::filesystem::path& folder);

}  // namespace clinic::cli
