// grades.json, whose fields docs/grades.md lists.
#pragma once

#include <string>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// The same marks always give the same bytes.
std::string grades_json(const Gradebook& book);

}  // namespace clinic::classroom
