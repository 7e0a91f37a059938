// How many threads are worth running at once.
#pragma once

#include <sched.h>

namespace clinic::report {

// The cores that this process may run on, which in a container or a batch job are not all.
inline int usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

}  // namespace clinic::report
