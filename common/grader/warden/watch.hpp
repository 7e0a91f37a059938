// Holding a process and all that it starts to one set of limits.
#pragma once

#include <sys/types.h>

#include <cstddef>

#include "grader/warden/protocol.hpp"

namespace clinic::warden {

struct Allowance {
  double seconds = 0;  // Running or asleep, but not waiting for a turn on a busy machine.
  std::size_t memory_bytes = 0;
  std::size_t disk_bytes = 0;
  const char* folder = nullptr;  // Where it writes.
};

// `child` has asked to be traced, and stopped. Tracing, unlike a cgroup or RLIMIT_NPROC, shows
// every new process to root and to an ordinary user alike, and ends them all if we die. Throws
// std::runtime_error if one of them is killed from outside.
Report watch(pid_t child, const Allowance& allowance);

}  // namespace clinic::warden
