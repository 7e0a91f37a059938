#include "sim/ops/quick_loads.hpp"

#include <algorithm>

#include "sim/regular.hpp"

namespace clinic::sim {
namespace {

bool is_undisturbed(const Step& step, const Context& context, const Region& region) {
  return step.undisturbed || context.executor.leaves_alone(region);
}

bool is_defined(const Regular& place, u32 width) {
  const Definedness& defined = place.region->defined;
  const u32 bytes = (kHalfWarp - 1) * place.stride + width;
  return place.end <= defined.prefix() ||
         (defined.covers(place.starts[0], bytes) && defined.covers(place.starts[1], bytes));
}

template <class Word, u32 kCount>
void copy_half(const u8* __restrict from, u32 stride, Word* __restrict lanes) {
  if (stride == 0) {
    std::fill_n(lanes, kHalfWarp, load_as<Word>(from));
  } else if (kCount == 1) {
    copy_lanes<kHalfWarp * sizeof(Word)>(lanes, from);
  } else {
    for (u32 nth = 0; nth < kHalfWarp; ++nth) {
      lanes[nth] = load_as<Word>(from + nth * kCount * sizeof(Word));
    }
  }
}

template <class Address, class Word, u32 kCount>
CLINIC_VECTORIZED bool load_regular(const Step& step, Context& context) {
  constexpr u32 kWidth = kCount * sizeof(Word);
  const Regular place =
      find_regular(context, context.operands.at<Address>(step.sources[0]), step.offset, kWidth);
  if (place.region == nullptr || !is_defined(place, kWidth)) {
    return false;
  }
  const bool undisturbed = is_undisturbed(step, context, *place.region);
  if (context.executor.is_watched(*place.region, undisturbed)) {
    Access access;
    place.describe(access);
    access.width = kWidth;
    access.undisturbed = undisturbed;
    context.executor.announce_access(context.place(step), access);
  }
  for (u32 nth = 0; nth < kCount; ++nth) {
    Word* const lanes = context.operands.at<Word>(kCount == 1 ? step.result : step.results[nth]);
    const u8* const data = place.region->data + nth * sizeof(Word);
    copy_half<Word, kCount>(data + place.starts[0], place.stride, lanes);
    copy_half<Word, kCount>(data + place.starts[1], place.stride, lanes + kHalfWarp);
  }
  return true;
}

// Any lanes, at any addresses in the defined start of one region. If a lane turns out not to be,
// the general way loads those before it again.
template <class Address, class Word>
bool load_scattered(const Step& step, Context& context) {
  const Address* const addresses = context.operands.at<Address>(step.sources[0]);
  const Mask lanes = context.lanes;
  Region* const region =
      region_near(context, full_address(addresses[first_lane(lanes)], step.offset));
  if (region == nullptr || region->freed || region->kind == Region::Kind::local ||
      region->address % sizeof(Word) != 0 ||
      context.executor.is_watched(*region, is_undisturbed(step, context, *region))) {
    return false;
  }
  const Address shift = step.offset - region->address;
  const u64 words = region->defined.prefix() / sizeof(Word);
  const u8* const data = region->data;
  Word* const result = context.operands.at<Word>(step.result);
  for (const u32 lane : LanesOf(lanes)) {
    const Address offset = addresses[lane] + shift;
    // The rotation makes a misaligned offset a huge index.
    if (std::rotr(u64{offset}, std::countr_zero(sizeof(Word))) >= words) {
      return false;
    }
    result[lane] = load_as<Word>(data + offset);
  }
  return true;
}

template <class Address, class Word>
bool load_any_pattern(const Step& step, Context& context) {
  return load_regular<Address, Word, 1>(step, context) ||
         load_scattered<Address, Word>(step, context);
}

template <class Word>
CLINIC_VECTORIZED bool load_parameter(const Step& step, Context& context) {
  const Region& parameters = context.executor.parameters;
  const u64 offset = *context.operands.at<u64>(step.sources[0]) + step.offset - parameters.address;
  if (!parameters.holds(parameters.address + offset, sizeof(Word)) || offset % sizeof(Word) != 0) {
    return false;
  }
  std::fill_n(context.operands.at<Word>(step.result), kLanes,
              load_as<Word>(parameters.data + offset));
  return true;
}

template <class Address, class Word>
void offer_loads_of(Step& step) {
  if (step.results.size() == 2) {
    step.quick = load_regular<Address, Word, 2>;
  } else if (step.results.size() == 4) {
    if constexpr (sizeof(Word) == sizeof(u32)) {
      step.quick = load_regular<Address, Word, 4>;
    }
  } else if (step.sources[0].is_register() && step.sources[0].offset == step.result.offset) {
    step.quick = load_regular<Address, Word, 1>;  // A second try would have lost the addresses.
  } else {
    step.quick = load_any_pattern<Address, Word>;
    step.quick_for_some = load_scattered<Address, Word>;
  }
}

}  // namespace

void offer_quick_load(Step& step, const Request& request, Type type) {
  const auto is_whole_word = [&](Slot result) { return result.width == width_of(type); };
  if (request.in_frame || request.strength != Strength::weak || type.bits < 32 || type.bits > 64 ||
      !std::ranges::all_of(step.results, is_whole_word)) {
    return;
  }
  step.sources[0] = request.base;
  step.result = step.results.front();
  step.offset = request.offset;
  step.undisturbed = request.undisturbed;
  if (step.instruction->has("param") && !request.base.is_register() && step.results.size() == 1 &&
      request.base.width == Width::wide) {
    step.quick = type.bits == 64 ? load_parameter<u64> : load_parameter<u32>;
  } else if (request.base.width == Width::wide) {
    type.bits == 64 ? offer_loads_of<u64, u64>(step) : offer_loads_of<u64, u32>(step);
  } else {
    type.bits == 64 ? offer_loads_of<u32, u64>(step) : offer_loads_of<u32, u32>(step);
  }
}

}  // namespace clinic::sim
