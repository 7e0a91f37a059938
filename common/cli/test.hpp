// `clinic test`: run the project's own tests.
#pragma once

#include <string>
#include <vector>

namespace clinic::cli {

// The arguments go to CTest. A student copy, a workspace and a package have no suites; there it
// grades the lessons as released, and the arguments name some of them.
int test(const std::vector<std::string>& arguments);

}  // namespace clinic::cli
