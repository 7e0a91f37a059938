// What one student is told.
#pragma once

#include <string>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// What `clinic check` would print for it, without colour. It quotes nothing but `work.source`.
std::string plain_report(const Work& work);

// It holds nothing of any other student, and not the seed.
std::string feedback_page(const Gradebook& book, std::size_t student, const WorkLoader& load);

}  // namespace clinic::classroom
