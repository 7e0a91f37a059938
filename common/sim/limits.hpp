// The simulated device has an A100's instructions and limits, and an H100's size.
#pragma once

#include <algorithm>

#include "sim/lanes.hpp"

namespace clinic::sim {

struct Dim3 {
  u32 x = 1;
  u32 y = 1;
  u32 z = 1;

  bool operator==(const Dim3&) const = default;
  [[nodiscard]] u64 volume() const { return u64{x} * y * z; }
  // The position of the element with this number; x runs fastest.
  [[nodiscard]] Dim3 position(u64 number) const {
    return {static_cast<u32>(number % x), static_cast<u32>(number / x % y),
            static_cast<u32>(number / x / y)};
  }
};

inline constexpr u32 kMultiprocessors = 132;
inline constexpr u32 kMaxThreadsPerBlock = 1024;
inline constexpr u32 kMaxThreadsPerMultiprocessor = 2048;
inline constexpr u32 kMaxBlocksPerMultiprocessor = 32;
inline constexpr Dim3 kMaxBlock{1024, 1024, 64};
inline constexpr Dim3 kMaxGrid{2147483647, 65535, 65535};

inline constexpr u64 kDeviceBytes = u64{80} << 30;
inline constexpr u64 kDefaultSharedBytes = 48 << 10;
inline constexpr u64 kMaxSharedBytes = 163 << 10;
inline constexpr u64 kReservedSharedBytes = 1 << 10;  // The driver's, for each block.
inline constexpr u64 kPitchAlignment = 512;
inline constexpr u64 kTextureAlignment = 512;
inline constexpr u64 kTexturePitchAlignment = 32;

inline constexpr u64 kDefaultBudget = 4'000'000'000;  // Warp instructions for one launch.

constexpr u64 warps_for(u64 threads) { return (threads + kLanes - 1) / kLanes; }

// How many blocks of this size a multiprocessor holds, if their shared memory is no obstacle.
constexpr u64 resident_blocks(u64 threads) {
  return std::min<u64>(kMaxBlocksPerMultiprocessor,
                       kMaxThreadsPerMultiprocessor / kLanes / warps_for(threads));
}

}  // namespace clinic::sim
