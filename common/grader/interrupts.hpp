// Turning Ctrl-C and its relatives into an exception, so that the program can clean up.
#pragma once

#include <exception>

namespace clinic::grader {

// Thrown, with any child already gone, when work is no longer wanted.
struct Cancelled : std::exception {};

// From then on, the signals that would end the program are only noted.
void cancel_on_interrupt();
// The first that has come, or 0.
int interrupting_signal();
// Throws Cancelled if one has.
void throw_if_interrupted();

}  // namespace clinic::grader
