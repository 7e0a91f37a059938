// The marks as CSV. What is not graded is an empty cell. Each file starts with a byte order mark,
// without which Excel misreads every name that is not ASCII.
#pragma once

#include <string>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// Students by lessons, for a spreadsheet.
std::string lessons_csv(const Gradebook& book);

// Each student's total, as Canvas's gradebook imports it. It finds a student by the id, or by the
// name if there is none.
std::string canvas_csv(const Gradebook& book);

}  // namespace clinic::classroom
