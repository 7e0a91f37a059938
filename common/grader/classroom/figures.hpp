// How every report spells a score and a state.
#pragma once

#include <string>
#include <string_view>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// "7", "7.5", "0.3333": rounded, and without trailing zeros.
std::string decimal(double value, int places = 4);

// "not_graded"
std::string_view spelling(State state);

// What the student's graded lessons add up to.
double points_so_far(const std::vector<Mark>& marks);

}  // namespace clinic::classroom
