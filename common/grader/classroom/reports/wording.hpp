// How every report spells a score and a mark.
#pragma once

#include <string>
#include <string_view>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// "7", "7.5", "0.33": rounded to hundredths, and without trailing zeros.
std::string decimal(double value);

// "not_graded"
std::string_view spelling(State state);

// It failed no stage, and earned all of the lesson's points.
bool is_pass(const Mark& mark, const MarkedLesson& lesson);

// "passed", "stops at `sync`", "not handed in".
std::string outcome(const Mark& mark, const MarkedLesson& lesson);

// "Ada Byron (17)", fit for a terminal.
std::string name_and_id(const Student& student);

}  // namespace clinic::classroom
