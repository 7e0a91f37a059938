// A race in words: both sides, and what would order them.
#pragma once

#include "checks/casebook.hpp"

namespace clinic::checks {

struct RaceSide {
  const sim::Step* step = nullptr;
  u64 block = 0;
  u32 thread = 0;
  sim::Intent intent = sim::Intent::read;
  bool has_polled = false;  // The thread had seen an atomic or volatile value before.
};

struct Race {
  RaceSide earlier;
  RaceSide later;
  Region region;
  u64 offset = 0;
  bool scope_is_too_narrow = false;  // Atomics for the whole device would not have raced.

  // The side to show first: the plain write if there is just one.
  [[nodiscard]] const RaceSide& culprit() const {
    const bool later_writes =
        later.intent == sim::Intent::write || earlier.intent == sim::Intent::read;
    return earlier.intent != sim::Intent::write && later_writes ? later : earlier;
  }
};

Finding describe_race(const Casebook& book, const sim::Launch& launch, const Race& race);

}  // namespace clinic::checks
