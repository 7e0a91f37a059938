#include "sim/taint.hpp"

#include "sim/executor.hpp"

namespace clinic::sim {
namespace {

Taint selected(const Step& step, const Context& context) {
  const Mask first = context.operands.predicate(step.inputs[2]);
  Taint choice = taint_of(context, step.inputs[2]);
  choice.computed = true;
  Taint one = taint_of(context, step.inputs[0]);
  Taint other = taint_of(context, step.inputs[1]);
  one.lanes &= first;
  other.lanes &= ~first;
  return joined(choice, joined(one, other));
}

Taint produced(const Step& step, const Context& context) {
  if (step.flow == Flow::select) {
    return selected(step, context);
  }
  if (step.flow == Flow::bit_field) {
    return step.instruction->opcode == "bfi" ? taint_of(context, step.inputs[0]) : Taint{};
  }
  Taint taint;
  Mask decided = 0;
  for (const Slot input : step.inputs) {
    const Taint part = taint_of(context, input);
    taint = joined(taint, part);
    if (step.flow == Flow::conjunction || step.flow == Flow::disjunction) {
      const Mask value = context.operands.predicate(input);
      decided |= (step.flow == Flow::conjunction ? ~value : value) & ~part.lanes;
    }
  }
  return {taint.lanes & ~decided, taint.origin, taint.computed || step.flow != Flow::move};
}

}  // namespace

void replace_taint(Warp& warp, Frame& frame, Slot slot, Mask lanes, Taint taint) {
  if (!warp.tainted) {
    warp.tainted = true;
    Frame* outermost = &frame;
    while (outermost->caller != nullptr) {
      outermost = outermost->caller;
    }
    outermost->taints.assign(outermost->routine->register_units, {});
  }
  Taint& held = frame.taints[slot.unit()];
  held.lanes &= ~lanes;
  taint.lanes &= lanes;
  held = joined(taint, held);
}

void follow_taints(const Step& step, Context& context, Mask path_lanes, Mask lanes) {
  if (step.guarded) {
    context.lanes = path_lanes;
    use_register(step, context, step.guard, Use::branch);
  }
  context.lanes = lanes;
  if (step.control == Control::jump_table || step.control == Control::call) {
    use_register(step, context, step.inputs.front(), Use::branch);
  } else if (step.flow != Flow::own) {
    const Taint taint = produced(step, context);
    for (const Slot result : step.results) {
      replace_taint(context.warp, context.frame, result, lanes, taint);
    }
  }
}

void announce_use(const Step& step, const Context& context, Taint taint, Use use) {
  context.executor.announce<&Observer::on_undefined>(context.place(step), taint.lanes, use,
                                                     context.executor.device.origin(taint.origin));
}

void use_register(const Step& step, Context& context, Slot slot, Use use) {
  if (const Taint taint = taint_of(context, slot); taint.lanes != 0) {
    announce_use(step, context, taint, use);
    replace_taint(context.warp, context.frame, slot, taint.lanes, {});
  }
}

Mark new_origin(const Context& context, const Step& step, u32 lane, Origin origin) {
  std::vector<Origin>& origins = context.executor.device.origins;
  for (std::size_t mark = origins.size(); --mark > 0;) {
    const Origin& known = origins[mark];
    if (known.step->image == step.image &&
        known.step->instruction->source == step.instruction->source &&
        known.region.address == origin.region.address) {
      return mark;
    }
  }
  if (origins.size() == kDefined - 1) {
    return kDefined - 1;
  }
  context.executor.require_serial_run();
  origin.step = &step;
  origin.block = context.block.number;
  origin.thread = context.place(step).thread(lane);
  origin.grid = context.executor.launch->grid;
  origin.block_shape = context.executor.launch->block;
  origins.push_back(origin);
  return origins.size() - 1;
}

}  // namespace clinic::sim
