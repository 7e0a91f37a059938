// The instructor's page: what needs attention, what to teach again, and everyone's marks.
#pragma once

#include <string>
#include <vector>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// `pages` are the students' own, in the roster's order.
std::string class_page(const Gradebook& book, const std::vector<std::string>& pages,
                       const std::vector<std::string>& notices);

}  // namespace clinic::classroom
