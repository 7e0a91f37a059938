// Binding instructions whose results depend only on their inputs. Frequent ones are `lanewise`: a
// typed lambda, vectorized over the warp. The rest are `scalar`: called for one lane at a time.
#pragma once

#include <cmath>
#include <functional>
#include <type_traits>

#include "sim/binder.hpp"
#include "sim/ops/float_format.hpp"

namespace clinic::sim {

struct FloatMode {
  Rounding rounding = Rounding::nearest;
  bool flush = false;     // Subnormal f32 inputs and results become zero.
  bool saturate = false;  // The result is clamped to [0, 1].
};

FloatMode take_float_mode(Binder& binder);

struct LaneType {
  Width width = Width::narrow;
  bool is_float = false;
};

void bind_kernel(Binder& binder, Lanewise kernel, LaneType result,
                 std::initializer_list<LaneType> inputs, FloatMode mode);

using Values = std::array<u64, 5>;
using Scalar = std::function<u64(const Values&)>;

// One function for each result.
void bind_scalar(Binder& binder, const std::vector<Width>& inputs, std::vector<Scalar> results);

// An integer operand as 64 bits; a register's bits above the type's are unspecified.
constexpr u64 extended(Type type, u64 bits) {
  return type.is_signed() ? sign_extend(bits, type.bits) : low_bits(bits, type.bits);
}

// A GPU gives every single-precision NaN that it computes the same bits.
template <class T>
T canonical(T value) {
  if constexpr (std::is_same_v<T, float>) {
    return std::isnan(value) ? std::bit_cast<float>(0x7fffffff) : value;
  }
  return value;
}

namespace detail {

template <class T>
using Stored = std::conditional_t<sizeof(T) < sizeof(u32), u32, T>;

template <class T>
inline constexpr LaneType kLaneType{sizeof(T) == 8 ? Width::wide : Width::narrow,
                                    std::is_floating_point_v<T>};
template <>
inline constexpr LaneType kLaneType<bool>{Width::predicate};

template <class T>
T lane_of(const void* operand, u32 lane) {
  if constexpr (std::is_same_v<T, bool>) {
    return (*static_cast<const Mask*>(operand) & kLaneBits[lane]) != 0;
  } else {
    return static_cast<T>(static_cast<const Stored<T>*>(operand)[lane]);
  }
}

template <class F, class A, class B = void, class C = void>
auto apply(const void* a, const void* b, const void* c, u32 lane) {
  if constexpr (std::is_void_v<B>) {
    return F{}(lane_of<A>(a, lane));
  } else if constexpr (std::is_void_v<C>) {
    return F{}(lane_of<A>(a, lane), lane_of<B>(b, lane));
  } else {
    return F{}(lane_of<A>(a, lane), lane_of<B>(b, lane), lane_of<C>(c, lane));
  }
}

template <class F, class Result, class... Inputs>
CLINIC_VECTORIZED void over_lanes(void* result, const void* a, const void* b, const void* c) {
  if constexpr (std::is_same_v<Result, bool>) {
    // As wide as the inputs, so that no comparison's result has to be narrowed.
    using Word = std::conditional_t<((sizeof(Inputs) == sizeof(u64)) && ...), u64, Mask>;
    Word mask = 0;
#pragma GCC unroll 8
    for (u32 lane = 0; lane < kLanes; ++lane) {
      mask |= kLaneBitsIn<Word>[lane] & (apply<F, Inputs...>(a, b, c, lane) ? ~Word{0} : 0);
    }
    *static_cast<Mask*>(result) = mask;
  } else {
    // The result may be one of the inputs, but no lane reads another's.
#ifndef __clang__
#pragma GCC ivdep
#endif
#pragma GCC unroll 8
    for (u32 lane = 0; lane < kLanes; ++lane) {
      static_cast<Stored<Result>*>(result)[lane] = apply<F, Inputs...>(a, b, c, lane);
    }
  }
}

template <class F, class Result, class... Inputs>
void bind_lambda(Binder& binder, Result (F::* /*call*/)(Inputs...) const, FloatMode mode) {
  bind_kernel(binder, over_lanes<F, Result, Inputs...>, kLaneType<Result>, {kLaneType<Inputs>...},
              mode);
}

}  // namespace detail

// The lambda runs in inactive lanes too, on any bits. `bool` stands for a predicate.
template <class F>
void bind_lanewise(Binder& binder, F /*lambda*/, FloatMode mode = {}) {
  detail::bind_lambda(binder, &F::operator(), mode);
}

// An instruction on predicates alone, which is one operation on their masks.
template <class Operation, std::size_t kInputs>
void bind_on_masks(Binder& binder) {
  const Lanewise kernel = [](void* result, const void* a, const void* b, const void* /*c*/) {
    if constexpr (kInputs == 1) {
      *static_cast<Mask*>(result) = Operation{}(load_as<Mask>(a));
    } else {
      *static_cast<Mask*>(result) = Operation{}(load_as<Mask>(a), load_as<Mask>(b));
    }
  };
  constexpr LaneType kPredicate{Width::predicate};
  kInputs == 1 ? bind_kernel(binder, kernel, kPredicate, {kPredicate}, {})
               : bind_kernel(binder, kernel, kPredicate, {kPredicate, kPredicate}, {});
}

// These call `visit` with a zero of the C++ type that stands for a PTX type.
template <class Visit>
void with_word(Type type, Visit visit) {  // For operations that the upper bits cannot disturb.
  type.bits == 64 ? visit(u64{}) : visit(u32{});
}

template <class Visit>
void with_integer(Type type, Visit visit) {
  Binder::require(type.is_integer() && type.bits >= 16);
  if (type.bits == 16) {
    type.is_signed() ? visit(s16{}) : visit(u16{});
  } else if (type.bits == 32) {
    type.is_signed() ? visit(s32{}) : visit(u32{});
  } else {
    type.is_signed() ? visit(s64{}) : visit(u64{});
  }
}

template <class Visit>
void with_float(Type type, Visit visit) {
  Binder::require(type.family == Type::ieee && !type.is_half());
  type.bits == 64 ? visit(double{}) : visit(float{});
}

}  // namespace clinic::sim
