// What the engine announces as it runs. It knows no observer; the runtime supplies them.
#pragma once

#include <span>

#include "sim/launch.hpp"

namespace clinic::sim {

struct Place {
  const Step* step = nullptr;
  u64 block = 0;
  u32 seat = 0;  // Tells apart the blocks that are under way at once; small, and reused.
  u32 warp = 0;

  [[nodiscard]] u32 thread(u32 lane) const { return warp * kLanes + lane; }
};

enum class Intent : u8 { read, write, update };
// A `block_atomic` access is atomic only among the threads of its own block.
enum class Strength : u8 { weak, is_volatile, block_atomic, atomic };
constexpr bool is_atomic(Strength strength) { return strength >= Strength::block_atomic; }
// Unless scattered, all 32 lanes take part, and it holds in each half of the warp, as it does for
// the rows of a 16x16 block.
enum class Pattern : u8 { scattered, same, consecutive };

// The lanes of one instruction that fall in one region. It is announced before it takes effect.
struct Access {
  alignas(32) PerLane<u32> offsets;  // 0 for the other lanes.
  Region* region = nullptr;
  Mask lanes = 0;
  u32 width = 0;  // Bytes for each lane.
  u32 end = 0;    // Past the last byte of any lane.
  Intent intent = Intent::read;
  Strength strength = Strength::weak;
  Pattern pattern = Pattern::scattered;
  bool undisturbed = false;     // A read of memory that nothing can be writing.
  bool observes = false;        // A volatile or atomic access whose result the thread uses.
  bool completes_copy = false;  // The second announcement of a cp.async, when it is waited for.
  const Operands* operands = nullptr;
  std::span<const Slot> values;  // What a plain store writes; otherwise empty.

  static constexpr u32 kMaxWidth = 32;
  [[nodiscard]] std::array<u8, kMaxWidth> stored(u32 lane) const;
};

// An access that cannot be made.
struct Fault {
  enum Kind : u8 { out_of_bounds, misaligned, freed, no_region, bad_free };

  Kind kind = out_of_bounds;
  const Region* region = nullptr;
  u64 address = 0;  // Of the first of `lanes`.
  Mask lanes = 0;
  u32 width = 0;
  Intent intent = Intent::read;
  PerLane<u64> addresses{};  // Of each of `lanes`, for a load or a store.
};

// Where an undefined value came from.
struct Origin {
  const Step* step = nullptr;
  u64 block = 0;
  u32 thread = 0;
  Dim3 grid;
  Dim3 block_shape;
  bool from_shuffle = false;
  Region region;   // For a load: a copy, as it was,
  u64 offset = 0;  // or for a shuffle the lane that took no part.
  u32 width = 0;
};

enum class Use : u8 { branch, address, result, atomic, print };

// The threads that wait at one barrier instruction, or that have left the kernel at one.
struct Party {
  const Step* step = nullptr;
  u32 threads = 0;
  u32 first_thread = 0;
};

struct BarrierRelease {
  std::span<const Party> waiting;
  Party gone;
  bool whole_block = true;
  bool deadlocked = false;  // Nothing could go on, so the engine let everyone through.
};

struct MaskFault {
  enum Kind : u8 { caller_missing, never_arrive };

  Kind kind = caller_missing;
  Mask named = 0;
  Mask lanes = 0;  // The ones at fault.
};

struct StepCount {
  u64 runs = 0;    // By a warp, or by a part of one.
  u64 splits = 0;  // Runs after which the lanes went different ways.
};

class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  // Accesses are by far the most frequent event, so they go only to those that ask at each launch.
  [[nodiscard]] virtual bool watches_accesses() const { return false; }
  // Such an observer may do without some. Constant memory counts as global here.
  [[nodiscard]] virtual bool skips(bool /*global*/, bool /*undisturbed*/) const { return false; }

  // Called once, before any launch, on those that will only ever see parts of a split grid.
  virtual void on_given_parts() {}
  virtual void on_launch(const Launch& /*launch*/) {}
  virtual void on_block_start(const Place& /*place*/) {}
  virtual void on_block_resume(const Place& /*place*/) {}
  virtual void on_access(const Place& /*place*/, const Access& /*access*/) {}
  virtual void on_fault(const Place& /*place*/, const Fault& /*fault*/) {}
  virtual void on_undefined(const Place& /*place*/, Mask /*lanes*/, Use /*use*/,
                            const Origin& /*origin*/) {}
  virtual void on_barrier(const Place& /*place*/, const BarrierRelease& /*release*/) {}
  virtual void on_warp_sync(const Place& /*place*/, Mask /*lanes*/) {}
  virtual void on_mask_fault(const Place& /*place*/, const MaskFault& /*fault*/) {}
  virtual void on_fence(const Place& /*place*/, Mask /*lanes*/, bool /*device_wide*/) {}
  // An mbarrier's phase is complete; and some lanes have found that it is.
  virtual void on_phase_end(const Place& /*place*/, u64 /*address*/) {}
  virtual void on_phase_seen(const Place& /*place*/, u64 /*address*/) {}
  virtual void on_counts(const Routine& /*routine*/, std::span<const StepCount> /*counts*/) {}
  // Called on the launching thread, for the observers of each part of the grid in turn. Without
  // this call, what an observer saw since `on_launch` was a trial run and does not count.
  virtual void on_launch_end(const Launch& /*launch*/) {}
  virtual void on_release(const Region& /*region*/) {}
};

}  // namespace clinic::sim
