#include "sim/warp.hpp"

#include <algorithm>

namespace clinic::sim {

void Frame::enter(const Routine& callee, Frame* from, Mask lanes) {
  routine = &callee;
  caller = from;
  depth = from == nullptr ? 0 : from->depth + 1;
  inside = lanes;
  registers.resize(std::max<std::size_t>(registers.size(), callee.register_units));
  std::fill_n(registers.begin(), callee.zeroed_units, Unit{});
  taints.assign(from == nullptr ? 0 : callee.register_units, {});
  const std::size_t size = std::size_t{callee.frame_bytes} * kLanes;
  bytes.assign(size, 0);
  marks.resize(size);
  std::ranges::copy(callee.fresh_marks, marks.begin());
  local = {.kind = Region::Kind::local,
           .address = kLocalWindow + local_address(depth),
           .size = callee.addressable_bytes,
           .data = bytes.data(),
           .defined = {marks.data(), size, callee.fresh_marks.empty()}};
}

Frame& Warp::vacant_frame() {
  const auto vacant = std::ranges::find_if(frames, [](auto& frame) { return frame->inside == 0; });
  return vacant == frames.end() ? *frames.emplace_back(std::make_unique<Frame>()) : **vacant;
}

void Block::lay_out(const Launch& launch) {
  const Kernel& kernel = *launch.kernel;
  warps.resize(launch.warps_per_block());
  shared.clear();
  std::size_t used = 0;
  const auto add = [&](u32 array_number, const ptx::Variable* variable, u64 size) {
    SharedArray& array = used < arrays.size() ? arrays[used] : arrays.emplace_back();
    ++used;
    array.bytes.resize(size);
    array.marks.resize(size);
    array.region = {.kind = Region::Kind::shared,
                    .address = kSharedWindow + shared_address(array_number),
                    .size = size,
                    .data = array.bytes.data(),
                    .variable = variable};
    shared.resize(std::max<std::size_t>(shared.size(), array_number + 1));
    shared[array_number] = &array.region;
  };
  if (kernel.dynamic_shared != nullptr) {
    add(1, kernel.dynamic_shared, launch.dynamic_shared_bytes);
  }
  for (const u32 index : kernel.shared_variables) {
    const ptx::Variable& variable = kernel.image->module().variables[index];
    add(kernel.image->shared_number(index), &variable, variable.size);
  }
  arrays.resize(used);
}

void Block::start(const Launch& launch, u64 block_number) {
  number = block_number;
  position = launch.grid.position(number);
  arrived = {};
  gone = {};
  wrote_global = false;
  for (SharedArray& array : arrays) {
    std::ranges::fill(array.bytes, 0);
    std::ranges::fill(array.marks, kNeverWritten);
    array.region.defined = {array.marks.data(), array.marks.size(), false};
  }
  for (u32 index = 0; index < warps.size(); ++index) {
    Warp& warp = warps[index];
    warp.index = index;
    warp.alive = low_bits(kAllLanes, launch.block.volume() - u64{index} * kLanes);
    warp.tainted = false;
    warp.polled = warp.polled_before = 0;
    warp.copies.clear();
    for (const auto& frame : warp.frames) {
      frame->inside = 0;
    }
    Frame& frame = warp.vacant_frame();
    frame.enter(*launch.kernel->routines.front(), nullptr, warp.alive);
    warp.paths.assign(1, {.frame = &frame, .lanes = warp.alive});
  }
}

void Context::stop(Outcome::Status status, const Step& step, Mask culprits,
                   std::string detail) const {
  throw Outcome{.status = status,
                .step = &step,
                .block = block.number,
                .thread = place(step).thread(first_lane(culprits)),
                .detail = std::move(detail)};
}

}  // namespace clinic::sim
