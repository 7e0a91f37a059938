// Who last touched each part of a region.
//
// A cell is as large as the narrowest access, and holds its last writer and two others. Sixteen
// cells make a line. While half a warp at a time touches a line from end to end, as most do, one
// record stands for all its cells; the cells' own are filled in only when that stops being so.
#pragma once

#include "checks/casebook.hpp"
#include "sim/pages.hpp"

namespace clinic::checks {

// One thread's access.
class Stamp {
 public:
  static constexpr u32 kMaxSite = 0xffff;
  static constexpr u64 kMaxTime = (u64{1} << 33) - 1;

  // A write that may be harmless: several threads wrote the same value, or it changed nothing.
  enum Excuse : u8 { none, agreed, silent };

  Stamp() = default;
  Stamp(u64 time, u32 thread, u32 site, sim::Strength strength, bool writes)
      : bits_(time << 31 | u64{thread} << kThreadShift | static_cast<u64>(strength) << 19 |
              static_cast<u64>(writes) << 18 | site) {}

  [[nodiscard]] u64 time() const { return bits_ >> 31; }
  [[nodiscard]] u32 thread() const { return bits_ >> kThreadShift & 0x3ff; }
  [[nodiscard]] sim::Strength strength() const {
    return static_cast<sim::Strength>(bits_ >> 19 & 3);
  }
  [[nodiscard]] bool writes() const { return (bits_ >> 18 & 1) != 0; }
  [[nodiscard]] Excuse excuse() const { return static_cast<Excuse>(bits_ >> 16 & 3); }
  [[nodiscard]] u32 site() const { return bits_ & kMaxSite; }

  [[nodiscard]] Stamp later_thread(u32 by) const {
    return Stamp(bits_ + (u64{by} << kThreadShift));
  }
  [[nodiscard]] Stamp with(Excuse excuse) const { return Stamp(bits_ | u64{excuse} << 16); }

  // Whether the two, if nothing orders them, are a race. Atomics are made to overlap each other and
  // volatile accesses. Two volatile accesses still race: that is how lockstep is wrongly assumed.
  [[nodiscard]] bool clashes_with(Stamp other) const {
    const bool both_strong =
        strength() != sim::Strength::weak && other.strength() != sim::Strength::weak;
    return (writes() || other.writes()) &&
           !(both_strong && is_atomic(std::max(strength(), other.strength())));
  }
  // Whether they are one after all if they come from different blocks.
  [[nodiscard]] bool clashes_across_blocks(Stamp other) const {
    return (strength() == sim::Strength::block_atomic ||
            other.strength() == sim::Strength::block_atomic) &&
           (writes() || other.writes());
  }

 private:
  static constexpr int kThreadShift = 21;
  explicit Stamp(u64 bits) : bits_(bits) {}

  u64 bits_ = 0;
};

class RaceShadow {
 public:
  static constexpr u32 kLineCells = 16;
  enum Role : u8 { writer, first_other, last_other };  // The others are readers and atomics.

  struct Line {
    std::array<Stamp, 3> stamps;  // Those of the first cell.
    u64 split_at : 48;            // If this is recent, the cells' own records are in force.
    u64 silent : 16;              // The cells that the writer left unchanged.
  };

  // Records from before `horizon` no longer matter, to this access or any later one.
  // `sparse` says that the accesses will cover only part of the region.
  void prepare(const sim::Access& access, u64 horizon, u64 now, bool sparse);

  [[nodiscard]] int cell_shift() const { return cell_shift_; }
  [[nodiscard]] Line& line(u64 cell) const { return lines_.data<Line>()[cell / kLineCells]; }
  [[nodiscard]] Stamp& stamp(Role role, u64 cell) const { return cells_[role].data<Stamp>()[cell]; }

  void split(u64 cell, u64 horizon, u64 now) const {
    if (line(cell).split_at < horizon) {
      fill_cells(cell - cell % kLineCells, horizon, now);
    }
  }

  // The last times at which these were recorded anywhere, so that they are looked for only if
  // needed.
  u64 first_other_at = 0;
  u64 last_other_at = 0;
  u64 atomic_write_at = 0;

 private:
  void fill_cells(u64 first, u64 horizon, u64 now) const;
  void halve_cells(u64 horizon, u64 now);

  u64 capacity_ = 0;
  int cell_shift_ = 0;
  u64 used_at_ = 0;
  u64 used_end_ = 0;  // In bytes, since the horizon.
  sim::Pages lines_;
  std::array<sim::Pages, 3> cells_;
};

}  // namespace clinic::checks
