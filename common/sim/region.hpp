// A region: one allocation, variable or array, which every legal access falls inside.
#pragma once

#include <optional>

#include "sim/lanes.hpp"

namespace clinic::sim {

// What is known of a byte: it is defined, nothing ever wrote it, or it is a copy of an undefined
// value, and then the mark is the number of that value's Origin.
using Mark = u8;
inline constexpr Mark kNeverWritten = 0;
inline constexpr Mark kDefined = 0xff;

// A mark for each byte. Most regions are soon defined throughout, so a defined prefix is kept as a
// number, and the marks under it are neither read nor written.
class Definedness {
 public:
  Definedness() = default;
  // `marks` must start as kNeverWritten, unless the whole region starts defined.
  Definedness(Mark* marks, u64 size, bool defined)
      : marks_(marks), size_(size), prefix_(defined ? size : 0) {}

  [[nodiscard]] u64 size() const { return size_; }
  [[nodiscard]] u64 prefix() const { return prefix_; }
  [[nodiscard]] Mark* marks() const { return marks_; }  // Meaningful from `prefix` on.
  [[nodiscard]] Mark at(u64 offset) const { return offset < prefix_ ? kDefined : marks_[offset]; }
  [[nodiscard]] std::optional<u64> first_undefined(u64 begin, u64 end) const;
  // For a multiple of four bytes.
  [[nodiscard]] bool covers(u64 offset, u32 bytes) const {
    if (offset < prefix_) {
      return !first_undefined(offset, offset + bytes);
    }
    u32 all = ~u32{0};
    for (u32 at = 0; at < bytes; at += sizeof all) {
      all &= load_as<u32>(marks_ + offset + at);
    }
    return all == ~u32{0};
  }

  void set(u64 offset, u64 bytes, Mark mark);
  void copy(u64 offset, const Definedness& from, u64 from_offset, u64 bytes);
  void extend_prefix() { prefix_ = first_undefined(0, size_).value_or(size_); }

 private:
  void shorten_prefix(u64 length);

  Mark* marks_ = nullptr;
  u64 size_ = 0;
  u64 prefix_ = 0;
};

struct Region {
  enum class Kind : u8 {
    device,
    pinned,
    managed,
    registered,  // The program's own host memory, after cudaHostRegister.
    heap,        // From malloc in a kernel.
    variable,
    constant,
    shared,
    local,
    parameters,
  };

  Kind kind = Kind::device;
  u64 address = 0;
  u64 size = 0;
  u8* data = nullptr;
  Definedness defined;
  const ptx::Variable* variable = nullptr;
  bool freed = false;
  u64 written_in = 0;  // The number of the last launch that could write it.

  [[nodiscard]] bool is_global() const { return kind <= Kind::variable; }
  [[nodiscard]] bool is_host_visible() const {
    return kind == Kind::pinned || kind == Kind::managed || kind == Kind::registered;
  }
  [[nodiscard]] bool holds(u64 start, u64 bytes) const {
    return start - address <= size && bytes <= size - (start - address);
  }
};

}  // namespace clinic::sim
