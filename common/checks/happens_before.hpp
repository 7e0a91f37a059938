// Which earlier accesses a thread is ordered after. Only synchronization counts: barriers, warp
// primitives, and a fence followed by an atomic or volatile write that the thread has since polled.
// The order in which the simulator happened to run the threads does not.
#pragma once

#include <memory>
#include <unordered_map>
#include <vector>

#include "checks/casebook.hpp"

namespace clinic::checks {

class HappensBefore {
 public:
  // Advances at every synchronization and never goes back, so old records need no clearing.
  [[nodiscard]] u64 now() const { return now_; }
  [[nodiscard]] u64 launch_start() const { return launch_start_; }
  [[nodiscard]] u64 last_barrier(const Place& place) const { return seats_[place.seat].barrier; }
  // Since this time only the current block has run.
  [[nodiscard]] u64 turn_start() const { return turns_.back().start; }
  [[nodiscard]] u64 block_at(u64 time) const;
  [[nodiscard]] bool was_in_block(u64 time, const Place& place) const {
    return time >= turn_start() ||
           (time >= seats_[place.seat].start && block_at(time) == place.block);
  }

  void start_launch(u32 warps_per_block);
  void start_block(const Place& place);
  void resume_block(const Place& place);
  void barrier(const Place& place);
  void warp_sync(const Place& place, Mask lanes);
  void fence(const Place& place, Mask lanes, bool device_wide);
  [[nodiscard]] bool has_unpublished_fence(const Place& place) const {
    return seats_[place.seat].unpublished;
  }
  void publish(const Place& place);
  void observe(const Place& place);
  // A warp that waits at an mbarrier sees what was published when the phase ended, however late it
  // notices.
  void end_phase(const Place& place, u64 address);
  void see_phase(const Place& place, u64 address);
  [[nodiscard]] bool has_observed(const Place& place) const { return observed(place) != 0; }

  struct Earlier {
    u64 time = 0;
    u32 thread = 0;
    sim::Strength strength = sim::Strength::weak;
  };

  // `in_own_block` says that it is known to be, as for shared memory.
  [[nodiscard]] bool orders(Earlier earlier, const Place& place, u32 lane,
                            bool in_own_block) const {
    const Seat& seat = seats_[place.seat];
    in_own_block = in_own_block || was_in_block(earlier.time, place);
    const Warp& warp = seat.warps[place.warp];
    if (in_own_block && (earlier.time < seat.barrier || earlier.thread == place.thread(lane) ||
                         (earlier.thread / sim::kLanes == place.warp &&
                          earlier.time < warp.synced(lane, earlier.thread % sim::kLanes)))) {
      return true;
    }
    const u64 polled = observed(place);
    const bool could_be_polled =
        in_own_block ? is_atomic(earlier.strength) : earlier.strength == sim::Strength::atomic;
    return polled > earlier.time &&
           (could_be_polled || was_handed_over(earlier, in_own_block, polled));
  }

 private:
  struct Warp {
    u64 all_synced = 0;
    u64 observed = 0;
    // For each lane, the time up to which each other lane is ordered before it. Only partial masks
    // need this.
    std::vector<sim::PerLane<u64>> pairs;

    [[nodiscard]] u64 synced(u32 lane, u32 other) const {
      return pairs.empty() ? all_synced : std::max(all_synced, pairs[lane][other]);
    }
  };
  struct Seat {
    u64 start = 0;
    u64 barrier = 0;
    u64 observed = 0;
    bool unpublished = false;
    std::vector<Warp> warps;
    std::unordered_map<u64, u64> phase_ends;  // By the mbarrier's address.
  };
  struct Turn {
    u64 start = 0;
    u64 block = 0;
  };
  // A fence covers its own lanes' accesses, and those that were ordered before them.
  struct Fence {
    u64 time = 0;
    u64 barrier = 0;
    u64 warp_synced = 0;
    u64 published = 0;  // 0 until the block writes something that others may poll.
    u32 warp = 0;
    Mask lanes = 0;
    bool device_wide = false;
  };

  [[nodiscard]] u64 observed(const Place& place) const {
    return std::max(seats_[place.seat].observed, seats_[place.seat].warps[place.warp].observed);
  }
  [[nodiscard]] bool was_handed_over(Earlier earlier, bool in_own_block, u64 polled) const;

  u64 now_ = 0;
  u64 launch_start_ = 0;
  u32 warps_per_block_ = 0;
  std::vector<Seat> seats_;
  std::vector<Turn> turns_;
  std::unordered_map<u64, std::vector<Fence>> fences_;  // By block.
};

}  // namespace clinic::checks
