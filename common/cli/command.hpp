// What all commands share. A command is one file with an options struct and one function that
// returns the exit status; only main.cpp and commands_*.cpp know the argument parser.
#pragma once

namespace clinic::cli {

inline constexpr int kPassed = 0;
inline constexpr int kFault = 1;  // In the code under test.
inline constexpr int kUsage = 2;  // Wrong usage or set-up. Any exception ends this way.
inline constexpr int kNotJudged = 3;

}  // namespace clinic::cli
