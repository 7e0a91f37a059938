// Plain loads of whole words, which are most of what a kernel does with memory.
#pragma once

#include "sim/binder.hpp"

namespace clinic::sim {

// Gives the step a quick way to do the load, if it is of that kind.
void offer_quick_load(Step& step, const Request& request, Type type);

}  // namespace clinic::sim
