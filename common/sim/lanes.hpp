// The 32 threads of a warp: sets of them, and registers that hold a value for each.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ptx/module.hpp"

// Marks a loop over lanes. It is compiled twice, and the loader picks the version that the
// processor can run, so that one build is both fast and portable.
#if defined(__x86_64__) && !defined(__clang__) && __GNUC__ >= 12
#define CLINIC_VECTORIZED __attribute__((target_clones("arch=x86-64-v3", "default"), flatten))
#else
#define CLINIC_VECTORIZED
#endif

namespace clinic::sim {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;
using s8 = std::int8_t;
using s16 = std::int16_t;
using s32 = std::int32_t;
using s64 = std::int64_t;
using ptx::Space;
using ptx::Type;
using ptx::Width;

inline constexpr u32 kLanes = 32;
inline constexpr u32 kHalfWarp = 16;

using Mask = u32;  // One bit a lane.
inline constexpr Mask kAllLanes = ~Mask{0};

template <class T>
using PerLane = std::array<T, kLanes>;

constexpr Mask lane_bit(u32 lane) { return Mask{1} << lane; }
constexpr bool has_lane(Mask mask, u32 lane) { return (mask & lane_bit(lane)) != 0; }
constexpr u32 first_lane(Mask mask) { return std::countr_zero(mask); }

// A table, because a load is easier to vectorize than a shift by the loop's index.
template <class Word>
inline constexpr PerLane<Word> kLaneBitsIn = [] {
  PerLane<Word> bits{};
  for (u32 lane = 0; lane < kLanes; ++lane) {
    bits[lane] = lane_bit(lane);
  }
  return bits;
}();
inline constexpr const PerLane<Mask>& kLaneBits = kLaneBitsIn<Mask>;

// for (const u32 lane : LanesOf(mask))
class LanesOf {
 public:
  explicit constexpr LanesOf(Mask mask) : left_(mask) {}
  [[nodiscard]] LanesOf begin() const { return *this; }
  static LanesOf end() { return LanesOf(0); }
  u32 operator*() const { return first_lane(left_); }
  void operator++() { left_ &= left_ - 1; }
  bool operator==(const LanesOf&) const = default;

 private:
  Mask left_;
};

// The room for 32 bits a lane. A 64-bit register takes two; a predicate uses the first word.
struct alignas(64) Unit {
  PerLane<u32> words;
};

// Where an operand is: in the warp's registers or among the routine's constants.
struct Slot {
  enum Bank : u8 { registers, constants };

  u32 offset = 0;  // In bytes.
  Bank bank = constants;
  Width width = Width::narrow;
  bool negated = false;

  [[nodiscard]] bool is_register() const { return bank == registers; }
  [[nodiscard]] u32 unit() const { return offset / sizeof(Unit); }
};

template <class T>
T load_as(const void* from) {
  T value;
  std::memcpy(&value, from, sizeof value);
  return value;
}

// Where memcpy would move 16 bytes at a time, which stalls the wider loads that follow.
template <std::size_t kBytes>
void copy_lanes(void* to, const void* from) {
  using Chunk [[gnu::vector_size(32), gnu::aligned(1), gnu::may_alias]] = u8;
#pragma GCC unroll 8
  for (std::size_t nth = 0; nth < kBytes / sizeof(Chunk); ++nth) {
    static_cast<Chunk*>(to)[nth] = static_cast<const Chunk*>(from)[nth];
  }
}

// The low `bytes` bytes of a value, from or to little-endian memory.
inline u64 load_bits(const void* from, std::size_t bytes) {
  u64 bits = 0;
  std::memcpy(&bits, from, bytes);
  return bits;
}

// Multiplying by it spreads a value's low bits over the high ones, for a hash.
inline constexpr u64 kMix = 0x9e3779b97f4a7c15;

constexpr u64 sign_extend(u64 value, int bits) {
  return static_cast<s64>(value << (64 - bits)) >> (64 - bits);
}

constexpr u64 low_bits(u64 value, u32 bits) {
  return bits >= 64 ? value : value & ((u64{1} << bits) - 1);
}

// A warp's view of its operands.
class Operands {
 public:
  Operands(Unit* registers, const Unit* constants)
      // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): no result is ever a constant.
      : banks_{reinterpret_cast<u8*>(registers),
               reinterpret_cast<u8*>(const_cast<Unit*>(constants))} {}

  template <class T = void>
  [[nodiscard]] T* at(Slot slot) const {
    return static_cast<T*>(static_cast<void*>(banks_[slot.bank] + slot.offset));
  }

  [[nodiscard]] Mask predicate(Slot slot) const {
    return slot.negated ? ~*at<Mask>(slot) : *at<Mask>(slot);
  }

  [[nodiscard]] u64 read(Slot slot, u32 lane) const {
    if (slot.width == Width::predicate) {
      return predicate(slot) >> lane & 1;
    }
    return slot.width == Width::wide ? at<u64>(slot)[lane] : at<u32>(slot)[lane];
  }

  void write(Slot slot, u32 lane, u64 value) const {
    if (slot.width == Width::predicate) {
      *at<Mask>(slot) = (*at<Mask>(slot) & ~lane_bit(lane)) | (value != 0 ? lane_bit(lane) : 0);
    } else if (slot.width == Width::wide) {
      at<u64>(slot)[lane] = value;
    } else {
      at<u32>(slot)[lane] = static_cast<u32>(value);
    }
  }

  // Copies the given lanes of `from`, which is laid out like the register.
  void merge(Slot slot, const void* from, Mask lanes) const;

 private:
  std::array<u8*, 2> banks_;
};

}  // namespace clinic::sim
