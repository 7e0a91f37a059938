// Finds the lanes of a store that leave memory as it is. It is all inline, for the loop that is
// compiled for each kind of processor.
#pragma once

#include "checks/casebook.hpp"

namespace clinic::checks {

template <class Word, class Register>
Mask lanes_that_match(const sim::Access& access, const Register* values) {
  const u8* const data = access.region->data;
  Mask same = 0;
  const auto compare = [&](u32 lane, const u8* held) {
    const bool equal = static_cast<Word>(values[lane]) == sim::load_as<Word>(held);
    same |= sim::kLaneBits[lane] & -static_cast<Mask>(equal);
  };
  if (access.pattern == sim::Pattern::consecutive) {
    for (const u32 first : {0U, sim::kHalfWarp}) {
      const u8* const start = data + access.offsets[first];
      for (u32 nth = 0; nth < sim::kHalfWarp; ++nth) {
        compare(first + nth, start + nth * sizeof(Word));
      }
    }
  } else {
    for (const u32 lane : LanesOf(access.lanes)) {
      compare(lane, data + access.offsets[lane]);
    }
  }
  return same;
}

// None for a store of several values, or into memory that may be undefined.
inline Mask silent_lanes(const sim::Access& access) {
  if (access.values.size() != 1 || access.end > access.region->defined.prefix()) {
    return 0;
  }
  const auto match = [&](const auto* values) {
    switch (access.width) {
      case sizeof(u8):
        return lanes_that_match<u8>(access, values);
      case sizeof(sim::u16):
        return lanes_that_match<sim::u16>(access, values);
      case sizeof(u32):
        return lanes_that_match<u32>(access, values);
      default:
        return lanes_that_match<u64>(access, values);
    }
  };
  const sim::Slot value = access.values.front();
  return value.width == sim::Width::wide ? match(access.operands->at<u64>(value))
                                         : match(access.operands->at<u32>(value));
}

}  // namespace clinic::checks
