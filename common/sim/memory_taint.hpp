// Follows undefined values out of memory and into it.
#pragma once

#include "sim/taint.hpp"

namespace clinic::sim {

// The lanes for which nothing defined the `bytes` bytes that start `skip` bytes into the access.
// A value that is defined in part is a struct with padding, and counts as defined.
Taint taint_in_memory(const Step& step, const Context& context, const Access& access, u32 skip,
                      u32 bytes);
// Records what a store of those bytes defines. A computed, undefined value that reaches global
// memory has been used.
void mark_stored(const Step& step, Context& context, const Access& access, u32 skip, u32 bytes,
                 Taint taint);

}  // namespace clinic::sim
