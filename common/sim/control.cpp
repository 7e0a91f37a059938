#include "sim/control.hpp"

#include "sim/executor.hpp"

namespace clinic::sim {
namespace {

constexpr u32 kMaxCallDepth = 1024;

void pass(Frame& from, std::span<const FramePart> sources, Frame& to,
          std::span<const FramePart> destinations, Mask lanes) {
  for (std::size_t nth = 0; nth < std::min(sources.size(), destinations.size()); ++nth) {
    const u32 bytes = std::min(sources[nth].bytes, destinations[nth].bytes);
    for (const u32 lane : LanesOf(lanes)) {
      const u32 source = from.offset(lane, sources[nth]);
      const u32 destination = to.offset(lane, destinations[nth]);
      std::memcpy(&to.bytes[destination], &from.bytes[source], bytes);
      to.local.defined.copy(destination, from.local.defined, source, bytes);
    }
  }
}

void call(const Step& step, Context& context, const Path& path) {
  for_each_value(context, step.inputs.front(), [&](u64 address, Mask lanes) {
    const Routine* callee = step.image->routine(address - kFunctionWindow);
    if (callee == nullptr || step.image->module().functions[address - kFunctionWindow].is_kernel) {
      context.executor.announce<&Observer::on_fault>(
          context.place(step), Fault{.kind = Fault::no_region, .address = address, .lanes = lanes});
      context.stop(Outcome::illegal_address, step, lanes);
    }
    if (path.frame->depth == kMaxCallDepth) {
      context.stop(Outcome::stack_overflow, step, lanes);
    }
    Frame& frame = context.warp.vacant_frame();
    frame.enter(*callee, path.frame, lanes);
    frame.call = path.at;
    pass(*path.frame, step.arguments, frame, callee->parameters, lanes);
    context.warp.paths.push_back({&frame, 0, lanes});
  });
}

void return_to_caller(Warp& warp, const Path& path) {
  Frame& frame = *path.frame;
  Frame& caller = *frame.caller;
  pass(frame, frame.routine->returns, caller, caller.routine->steps[frame.call].returns,
       path.lanes);
  frame.inside &= ~path.lanes;
  warp.paths.push_back({&caller, frame.call + 1, path.lanes});
}

void leave(const Step& step, Context& context, const Path& path) {
  for (Frame* frame = path.frame; frame != nullptr; frame = frame->caller) {
    frame->inside &= ~path.lanes;
  }
  context.warp.alive &= ~path.lanes;
  Party& gone = context.block.gone;
  if (gone.threads == 0) {
    gone = {&step, 0, context.place(step).thread(first_lane(path.lanes))};
  }
  gone.threads += std::popcount(path.lanes);
}

void jump_by_table(const Step& step, Context& context, const Path& path) {
  for_each_value(context, step.inputs.front(), [&](u64 index, Mask lanes) {
    if (index >= step.targets.size()) {
      context.stop(Outcome::trap, step, lanes);
    }
    context.warp.paths.push_back({path.frame, step.targets[index], lanes});
  });
}

}  // namespace

void transfer_control(const Step& step, Context& context, Path path) {
  switch (step.control) {
    case Control::jump_table:
      return jump_by_table(step, context, path);
    case Control::call:
      return call(step, context, path);
    case Control::ret:
      return return_to_caller(context.warp, path);
    case Control::exit:
      return leave(step, context, path);
    case Control::barrier:
      return arrive_at_barrier(step, context, path);
    default:
      return arrive_at_collective(context, path);
  }
}

}  // namespace clinic::sim
