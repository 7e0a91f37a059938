// `clinic gradescope`: build the autograder's zip. `clinic autograder`: what that zip runs.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace clinic::cli {

struct GradescopeOptions {
  std::string out;
  std::optional<std::string> lessons;
  std::optional<std::string> marks;
  std::optional<std::uint64_t> seed;
  int minutes = 10;  // The assignment's time-out on Gradescope.
  std::string visibility = "visible";
};

int gradescope(const GradescopeOptions& options);

struct AutograderOptions {
  std::string folder;  // Holds source/, submission/ and results/.
  bool trial = false;
};

int autograder(const AutograderOptions& options);

}  // namespace clinic::cli
