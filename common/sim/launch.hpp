// One launch of a kernel, and how it ended.
#pragma once

#include <string>
#include <vector>

#include "sim/image.hpp"
#include "sim/limits.hpp"

namespace clinic::sim {

struct Launch {
  const Kernel* kernel = nullptr;
  Dim3 grid;
  Dim3 block;
  u32 dynamic_shared_bytes = 0;
  std::vector<u8> arguments;    // Laid out as the kernel's parameters.
  u64 budget = kDefaultBudget;  // Warp instructions.
  u64 grid_barrier = 0;         // A cooperative launch's workspace.
  u64 number = 0;               // Set by the device, from 1.

  [[nodiscard]] u32 warps_per_block() const { return warps_for(block.volume()); }
};

struct Outcome {
  enum Status : u8 {
    completed,
    illegal_address,
    misaligned_address,
    assertion,
    trap,
    stack_overflow,
    over_budget,
    unsupported,
  };

  Status status = completed;
  const Step* step = nullptr;  // Where it stopped, or the hottest loop if it was over budget.
  u64 block = 0;
  u32 thread = 0;
  std::string detail;

  u64 instructions = 0;
  u64 blocks_run = 0;
  u64 silent_blocks = 0;  // Of those run: they wrote nothing to global memory.
  u64 projected = 0;   // Over budget: the instructions of the whole grid; 0 if a block never ended.
  u64 loop_trips = 0;  // Over budget: of the hottest loop, for each warp that was started.
};

}  // namespace clinic::sim
