// Values that come from where a thread is, not from its operands: %tid.x and the like.
#pragma once

#include "sim/binder.hpp"

namespace clinic::sim {

// Sets the result of every active lane to `value(context, lane)`, which is always defined.
template <class Value>
void bind_source(Binder& binder, Value value) {
  binder.require_operands(1, 1);
  const Slot result = binder.result(0);
  Binder::require(result.width != Width::predicate);
  binder.effect(
      [=](const Step& /*step*/, Context& context) {
        const auto fill = [&](auto lanes) {
          for (u32 lane = 0; lane < kLanes; ++lane) {
            lanes[lane] = value(context, lane);
          }
          context.operands.merge(result, lanes.data(), context.lanes);
        };
        result.width == Width::wide ? fill(PerLane<u64>{}) : fill(PerLane<u32>{});
      },
      Flow::move);
}

void bind_special(Binder& binder, std::string_view name);

}  // namespace clinic::sim
