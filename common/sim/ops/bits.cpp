// Logic, shifts and bit fields.
#include <algorithm>

#include "sim/ops/pure.hpp"
#include "sim/ops/rules.hpp"

namespace clinic::sim {
namespace {

template <class Operation, Flow kPredicateFlow>
void bind_logic(Binder& binder) {
  const Type type = binder.take_type();
  if (type.family == Type::predicate) {
    binder.step.flow = kPredicateFlow;
    return bind_on_masks<Operation, 2>(binder);
  }
  with_word(type, [&]<class T>(T) {
    bind_lanewise(binder, [](T a, T b) -> T { return Operation{}(a, b); });
  });
}

void bind_not(Binder& binder) {
  const Type type = binder.take_type();
  if (type.family == Type::predicate) {
    return bind_on_masks<std::bit_not<>, 1>(binder);
  }
  with_word(type, [&]<class T>(T) { bind_lanewise(binder, [](T a) -> T { return ~a; }); });
}

// A shift by the width or more is allowed, and shifts everything out.
void bind_shift_left(Binder& binder) {
  with_word(binder.take_type(), [&]<class T>(T) {
    constexpr T kBits = sizeof(T) * 8;
    bind_lanewise(binder, [](T a, u32 by) -> T { return T{by} < kBits ? a << T{by} % kBits : 0; });
  });
}

void bind_shift_right(Binder& binder) {
  with_integer(binder.take_type(), [&]<class T>(T) {
    bind_lanewise(binder, [](T a, u32 by) -> T {
      constexpr u32 kLast = sizeof(T) * 8 - 1;
      const T shifted = a >> static_cast<T>(by < kLast ? by : kLast);
      return std::is_signed_v<T> || by <= kLast ? shifted : 0;
    });
  });
}

void bind_funnel_shift(Binder& binder) {
  binder.take_type();
  const bool left = binder.take_one({"r", "l"}) == 1;
  const bool clamps = binder.take_one({"wrap", "clamp"}) == 1;
  if (!clamps) {  // Rotations, which hashes and random number generators are made of.
    return left ? bind_lanewise(binder,
                                [](u32 low, u32 high, u32 by) -> u32 {
                                  return high << by % 32 | low >> 1 >> ~by % 32;
                                })
                : bind_lanewise(binder, [](u32 low, u32 high, u32 by) -> u32 {
                    return low >> by % 32 | high << 1 << ~by % 32;
                  });
  }
  bind_scalar(binder, std::vector(3, Width::narrow), {[=](const Values& in) {
                const u64 both = in[1] << 32 | in[0];
                const u64 by = std::min<u64>(in[2], 32);
                return left ? both << by >> 32 : both >> by;
              }});
}

// An instruction with one input, which is given as an unsigned value of its type's bits.
template <u64 (*kCompute)(u64 value, int bits)>
void bind_unary(Binder& binder) {
  const Type type = binder.take_type();
  if (type.bits == 32) {
    return bind_lanewise(binder, [](u32 a) -> u32 { return kCompute(a, 32); });
  }
  bind_scalar(binder, {width_of(type)},
              {[=](const Values& in) { return kCompute(low_bits(in[0], type.bits), type.bits); }});
}

u64 count_ones(u64 value, int /*bits*/) { return std::popcount(value); }
u64 leading_zeros(u64 value, int bits) { return bits - std::bit_width(value); }
u64 is_zero(u64 value, int /*bits*/) { return value == 0 ? 1 : 0; }

u64 reversed(u64 value, int bits) {
  u64 result = 0;
  for (int bit = 0; bit < bits; ++bit) {
    result = result << 1 | (value >> bit & 1);
  }
  return result;
}

void bind_find_top_bit(Binder& binder) {
  const Type type = binder.take_type();
  const bool as_shift = binder.take("shiftamt");
  bind_scalar(binder, {width_of(type)}, {[=](const Values& in) -> u64 {
                const u64 value = extended(type, in[0]);
                const bool negative = type.is_signed() && static_cast<s64>(value) < 0;
                const int top = static_cast<int>(std::bit_width(negative ? ~value : value)) - 1;
                return as_shift && top >= 0 ? type.bits - 1 - top : top;
              }});
}

void bind_find_nth_bit(Binder& binder) {
  binder.take_type();
  bind_scalar(binder, std::vector(3, Width::narrow), {[](const Values& in) -> u64 {
                const s64 offset = static_cast<s32>(in[2]);
                const u64 base = in[1];
                if (offset == 0) {
                  return base < 32 && has_lane(in[0], base) ? base : ~u64{0};
                }
                s64 left = std::abs(offset);
                for (u64 bit = base; bit<32; bit += offset> 0 ? 1 : -1) {
                  if (has_lane(in[0], bit) && --left == 0) {
                    return bit;
                  }
                }
                return ~u64{0};
              }});
}

void bind_extract(Binder& binder) {
  const Type type = binder.take_type();
  if (type.bits == 32 && !type.is_signed()) {  // Radix sorts take their digits with it.
    return bind_lanewise(binder, [](u32 a, u32 position, u32 length) -> u32 {
      const u32 field = (position & 0xe0) == 0 ? a >> position % 32 : 0;
      return (length & 0xe0) == 0 ? field & ~(~u32{0} << length % 32) : field;
    });
  }
  bind_scalar(binder, {width_of(type), Width::narrow, Width::narrow},
              {[=](const Values& in) -> u64 {
                const u64 position = in[1] & 0xff;
                const int length = std::min<int>(static_cast<u8>(in[2]), 64);
                const u64 value = extended(type, in[0]);
                u64 field = position < 64 ? value >> position : 0;
                if (type.is_signed()) {
                  field = static_cast<s64>(value) >> std::min<u64>(position, 63);
                }
                return length == 0 ? 0 : extended({type.family, length}, field);
              }});
}

void bind_insert(Binder& binder) {
  const Width width = width_of(binder.take_type());
  bind_scalar(binder, {width, width, Width::narrow, Width::narrow}, {[](const Values& in) {
                const u64 position = in[2] & 0xff;
                if (position >= 64) {
                  return in[1];
                }
                const u64 field = low_bits(~u64{0}, in[3] & 0xff) << position;
                return (in[1] & ~field) | (in[0] << position & field);
              }});
}

void bind_bit_mask(Binder& binder) {
  binder.take_type();
  bind_scalar(binder, {Width::narrow, Width::narrow},
              {[count = take_count_rule(binder)](const Values& in) {
                return low_bits(~u64{0}, count(in[1])) << count(in[0]);
              }});
}

void bind_extend(Binder& binder) {
  const Type type = binder.take_type();
  bind_scalar(binder, {Width::narrow, Width::narrow},
              {[=, count = take_count_rule(binder)](const Values& in) {
                return count(in[1]) == 0 ? 0 : extended({type.family, count(in[1])}, in[0]);
              }});
}

void bind_truth_table(Binder& binder) {
  binder.take_type();
  bind_scalar(
      binder, std::vector(4, Width::narrow), {[](const Values& in) {
        u64 result = 0;
        for (u32 row = 0; row < 8; ++row) {
          const auto term = [&](u32 bit, u64 value) { return (row & bit) != 0 ? value : ~value; };
          result |= has_lane(in[3], row) ? term(4, in[0]) & term(2, in[1]) & term(1, in[2]) : 0;
        }
        return result;
      }});
}

u32 permuted(u32 a, u32 b, u32 selectors) {
  u32 result = 0;
#pragma GCC unroll 4
  for (u32 place = 0; place < 4; ++place) {
    const u32 selector = selectors >> 4 * place;
    const u32 byte = ((selector & 4) != 0 ? b : a) >> 8 * (selector & 3) & 0xff;
    result |= ((selector & 8) != 0 ? (byte >> 7) * 0xff : byte) << 8 * place;
  }
  return result;
}

void bind_permute(Binder& binder) {
  binder.take_type();
  const std::optional<int> mode = binder.take_any({"f4e", "b4e", "rc8", "ecl", "ecr", "rc16"});
  if (!mode) {
    return bind_lanewise(binder, [](u32 a, u32 b, u32 c) { return permuted(a, b, c); });
  }
  // For each mode, the selectors that the third operand chooses among.
  constexpr u64 kSelectors[] = {0x6543'5432'4321'3210, 0x0123'7012'6701'5670,
                                0x3333'2222'1111'0000, 0x3333'3222'3211'3210,
                                0x3210'2210'1110'0000, 0x3232'1010'3232'1010};
  bind_scalar(binder, std::vector(3, Width::narrow),
              {[table = kSelectors[*mode]](const Values& in) {
                return permuted(in[0], in[1], table >> in[2] % 4 * 16);
              }});
}

}  // namespace

void add_bit_operations(OpcodeTable& table) {
  table["and"] = bind_logic<std::bit_and<>, Flow::conjunction>;
  table["or"] = bind_logic<std::bit_or<>, Flow::disjunction>;
  table["xor"] = bind_logic<std::bit_xor<>, Flow::compute>;
  table["not"] = bind_not;
  table["cnot"] = bind_unary<is_zero>;
  table["lop3"] = bind_truth_table;
  table["shl"] = bind_shift_left;
  table["shr"] = bind_shift_right;
  table["shf"] = bind_funnel_shift;
  table["popc"] = bind_unary<count_ones>;
  table["clz"] = bind_unary<leading_zeros>;
  table["brev"] = bind_unary<reversed>;
  table["bfind"] = bind_find_top_bit;
  table["fns"] = bind_find_nth_bit;
  table["bfe"] = bind_extract;
  table["bfi"] = bind_insert;
  table["bmsk"] = bind_bit_mask;
  table["szext"] = bind_extend;
  table["prmt"] = bind_permute;
}

}  // namespace clinic::sim
