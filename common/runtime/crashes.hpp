// Turns the host program's fatal signals into findings, with the line at which they struck.
#pragma once

#include <string>

#include "report/finding.hpp"

namespace clinic::runtime {

void catch_crashes();

// At the line of the program that is running.
report::Finding host_crash(std::string message, std::string help = {});

}  // namespace clinic::runtime
