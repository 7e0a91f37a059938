// Runs blocks of a launch on one host thread, a warp at a time, in an order that never varies.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "sim/device.hpp"
#include "sim/step_counts.hpp"
#include "sim/warp.hpp"

namespace clinic::sim {

// Thrown by an executor that runs beside others when it would have to change what they share.
struct NeedsSerialRun {};

class Executor {
 public:
  Executor(Device& target, std::vector<Observer*> observers)
      : device(target), observers_(std::move(observers)) {}

  void begin(const Launch& next, bool beside_others);
  // Runs the blocks that `next_block` hands out until it has no more. A block is started only when
  // the one before has ended or given way. Throws the Outcome if the launch is cut short.
  void run(const std::function<std::optional<u64>()>& next_block);
  void announce_counts();
  // Fills in the loop that took the most instructions.
  void find_hottest_loop(Outcome& outcome);

  template <auto Event, class... Arguments>
  void announce(const Arguments&... arguments) const {
    for (Observer* observer : observers_) {
      (observer->*Event)(arguments...);
    }
  }

  void announce_access(const Place& place, const Access& access) const {
    for (Observer* observer : watchers(*access.region, access.undisturbed && !access.observes)) {
      observer->on_access(place, access);
    }
  }

  [[nodiscard]] bool is_watched(const Region& region, bool undisturbed) const {
    return !watchers(region, undisturbed).empty();
  }

  // Whether nothing in this launch writes the region.
  [[nodiscard]] bool leaves_alone(const Region& region) const {
    return region.kind != Region::Kind::shared && region.written_in != launch->number;
  }

  [[nodiscard]] bool runs_beside_others() const { return beside_others_; }
  void require_serial_run() const {
    if (beside_others_) {
      throw NeedsSerialRun{};
    }
  }

  Device& device;
  const Launch* launch = nullptr;
  Region parameters;
  std::array<std::vector<u32>, 3> thread_positions;  // x, y and z of each thread of a block.

  u64 instructions = 0;
  u64 limit = 0;  // The launch is over budget when `instructions` passes it.
  u64 blocks_started = 0;
  u64 blocks_ended = 0;
  u64 silent_blocks = 0;

 private:
  [[nodiscard]] const std::vector<Observer*>& watchers(const Region& region,
                                                       bool undisturbed) const {
    return watchers_[region.kind <= Region::Kind::constant ? 1 : 0][undisturbed ? 1 : 0];
  }

  void place_threads(const Launch& next);
  bool run_block(Block& block);
  void run_warp(Block& block, Warp& warp);
  void run_path(Context& context, Path path, u32 rejoin);
  bool should_yield(const Context& context, const Step& step);
  void count(const Step* first, const Step* end);

  std::vector<Observer*> observers_;
  std::array<std::array<std::vector<Observer*>, 2>, 2> watchers_;
  std::vector<std::unique_ptr<Block>> seats_;
  std::size_t seats_laid_out_ = 0;
  Dim3 block_shape_{0, 0, 0};  // That `thread_positions` are for.
  std::vector<u8> arguments_;
  StepCounts counts_;
  u64 turn_ends_ = 0;
  bool polled_in_turn_ = false;
  // The first block stops at its first barrier until others have had a turn. Otherwise every flag
  // would be set before anyone looked, and a block that does not wait for it would seem right.
  bool hold_first_block_ = false;
  bool beside_others_ = false;
};

}  // namespace clinic::sim
