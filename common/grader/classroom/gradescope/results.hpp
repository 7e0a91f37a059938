// One student's marks as Gradescope's results.json.
#pragma once

#include <string>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// One test for each lesson. A lesson that is not graded has no score and no status, and adds a
// hidden test: that tells the instructor, and makes Gradescope withhold the student's total.
std::string gradescope_results(const Gradebook& book, const WorkLoader& load,
                               const std::string& visibility);

}  // namespace clinic::classroom
