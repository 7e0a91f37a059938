// The state of running threads: frames, paths, warps and blocks.
#pragma once

#include <deque>
#include <memory>
#include <vector>

#include "sim/events.hpp"

namespace clinic::sim {

class Executor;

// The lanes in which a register is undefined, and why.
struct Taint {
  Mask lanes = 0;
  Mark origin = 0;
  bool computed = false;  // More than a copy of the undefined value.
};

// One call of a routine by some lanes of a warp.
struct Frame {
  const Routine* routine = nullptr;
  Frame* caller = nullptr;
  u32 call = 0;  // The caller's step.
  u32 depth = 0;
  Mask inside = 0;  // The frame is vacant when none is.
  std::vector<Unit> registers;
  std::vector<Taint> taints;  // For each unit; meaningful only while the warp is tainted.
  std::vector<u8> bytes;      // Local memory, lane after lane.
  std::vector<Mark> marks;
  Region local;

  void enter(const Routine& callee, Frame* from, Mask lanes);
  [[nodiscard]] Operands operands() { return {registers.data(), routine->constants.data()}; }
  [[nodiscard]] u32 offset(u32 lane, FramePart part) const {
    return lane * routine->frame_bytes + part.offset;
  }
};

// Lanes that are at the same step of the same frame.
struct Path {
  enum State : u8 { ready, yielded, at_barrier, at_collective };

  Frame* frame = nullptr;
  u32 at = 0;
  Mask lanes = 0;
  State state = ready;
  u8 barrier = 0;   // At a barrier: its number,
  u32 awaited = 0;  // and the threads that it waits for.

  [[nodiscard]] const Step& step() const { return frame->routine->steps[at]; }
};

// A cp.async whose bytes have been read, and land when the thread waits for them.
struct PendingCopy {
  Access destination;
  const Step* step = nullptr;
  PerLane<std::array<u8, 16>> bytes{};
  PerLane<Mark> marks{};
  PerLane<u32> group{};
};

struct Warp {
  u32 index = 0;
  Mask alive = 0;        // The last warp of a block may be partial from the start.
  bool tainted = false;  // Some register has been undefined, so taints are being followed.
  std::vector<Path> paths;
  std::vector<std::unique_ptr<Frame>> frames;
  // A digest of what atomic and volatile reads saw in this turn of a loop, and in the last.
  u64 polled = 0;
  u64 polled_before = 0;
  std::vector<PendingCopy> copies;
  PerLane<u32> committed_groups{};

  Frame& vacant_frame();
};

struct SharedArray {
  Region region;
  std::vector<u8> bytes;
  std::vector<Mark> marks;
};

struct Block {
  static constexpr u32 kBarriers = 16;

  u64 number = 0;
  u32 seat = 0;
  Dim3 position;
  std::vector<Warp> warps;
  std::deque<SharedArray> arrays;
  std::vector<Region*> shared;           // By the image's number; null for other kernels' arrays.
  std::array<u32, kBarriers> arrived{};  // Threads that signalled a barrier and went on.
  Party gone;
  std::vector<Party> parties;  // Of the barrier that is being released.
  bool wrote_global = false;

  void lay_out(const Launch& launch);
  void start(const Launch& launch, u64 block_number);
};

// What a step works on.
struct Context {
  Executor& executor;
  Block& block;
  Warp& warp;
  Frame& frame;
  Operands operands;
  Mask lanes = 0;

  [[nodiscard]] Place place(const Step& step) const {
    return {&step, block.number, block.seat, warp.index};
  }
  // Ends the launch.
  [[noreturn]] void stop(Outcome::Status status, const Step& step, Mask culprits,
                         std::string detail = {}) const;
};

// Calls `visit(value, lanes)` once for each value that the slot has among the context's lanes.
template <class Visit>
void for_each_value(const Context& context, Slot slot, Visit visit) {
  for (Mask left = context.lanes; left != 0;) {
    const u64 value = context.operands.read(slot, first_lane(left));
    Mask same = 0;
    for (const u32 lane : LanesOf(left)) {
      same |= context.operands.read(slot, lane) == value ? lane_bit(lane) : 0;
    }
    visit(value, same);
    left &= ~same;
  }
}

// The operands of a warp primitive, gathered from all the lanes that meet in it.
struct Exchange {
  static constexpr std::size_t kMaxInputs = 4;
  static constexpr std::size_t kMaxResults = 2;

  Mask lanes = 0;
  std::array<PerLane<u64>, kMaxInputs> inputs;
  std::array<PerLane<u64>, kMaxResults> results;
  // A shuffle says which lane each takes its value from. Other primitives combine all of them.
  bool is_shuffle = false;
  PerLane<u8> taken_from;
};

}  // namespace clinic::sim
