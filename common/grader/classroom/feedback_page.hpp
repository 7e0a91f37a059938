// The page that is handed to one student.
#pragma once

#include <string>

#include "grader/classroom/reports.hpp"

namespace clinic::classroom {

// It holds nothing of any other student, and not the seed.
std::string feedback_page(const Gradebook& book, std::size_t student, const WorkLoader& load);

}  // namespace clinic::classroom
