// The modifiers that all memory instructions share.
#pragma once

#include "sim/binder.hpp"

namespace clinic::sim {

struct Ordering {
  Strength strength = Strength::weak;
  bool releases = false;
  bool device_wide = true;

  [[nodiscard]] Strength atomic_strength() const {
    return device_wide ? Strength::atomic : Strength::block_atomic;
  }

  // A release is a fence and then the access.
  void announce_release(const Step& step, const Context& context) const {
    if (releases) {
      context.executor.announce<&Observer::on_fence>(context.place(step), context.lanes,
                                                     device_wide);
    }
  }
};

Ordering take_ordering(Binder& binder);

// Takes the hints to the caches, which change no result. True if they add a last operand.
bool take_cache_hints(Binder& binder);

}  // namespace clinic::sim
