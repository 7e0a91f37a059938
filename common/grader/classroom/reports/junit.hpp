// The marks as JUnit XML: a suite for each student, and a test for each lesson.
#pragma once

#include <string>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// A lesson that is not graded is an error, and a file that was not placed is skipped.
std::string junit_xml(const Gradebook& book);

}  // namespace clinic::classroom
