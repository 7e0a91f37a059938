// Tells from the user's source whether a returned error is thrown away.
#pragma once

#include <string_view>

#include "report/finding.hpp"

namespace clinic::checks {

// Whether the statement at this place calls `name` and drops the result, or stores it in a
// variable that is overwritten or forgotten before anything reads it.
bool discards_result(const report::Location& location, std::string_view name);

}  // namespace clinic::checks
