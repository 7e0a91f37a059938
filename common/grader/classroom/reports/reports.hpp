// The files that an instructor reads or uploads.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebook.hpp"
#include "grader/classroom/reports/worksheet.hpp"

namespace clinic::classroom {

// Returns what the instructor should be told, such as a student whom the worksheet lacks.
std::vector<std::string> write_reports(const Gradebook& book, const WorkLoader& load,
                                       const std::optional<Worksheet>& worksheet,
                                       const std::filesystem::path& folder);

}  // namespace clinic::classroom
