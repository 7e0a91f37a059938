#include "sim/ops/special_registers.hpp"

#include <algorithm>

namespace clinic::sim {
namespace {

u32 along(Dim3 dim, std::size_t axis) { return std::array{dim.x, dim.y, dim.z}[axis]; }

CLINIC_VECTORIZED bool read_thread_position(const Step& step, Context& context) {
  copy_lanes<sizeof(Unit)>(
      context.operands.at(step.result),
      &context.executor.thread_positions[step.offset][context.warp.index * kLanes]);
  return true;
}

const Dim3& block_shape(const Context& context) { return context.executor.launch->block; }
const Dim3& block_position(const Context& context) { return context.block.position; }
const Dim3& grid_shape(const Context& context) { return context.executor.launch->grid; }

template <auto kDimensions>
CLINIC_VECTORIZED bool read_dimension(const Step& step, Context& context) {
  std::fill_n(context.operands.at<u32>(step.result), kLanes,
              along(kDimensions(context), step.offset));
  return true;
}

template <auto kDimensions>
Quick bind_dimension(Binder& binder, std::size_t axis) {
  bind_source(binder,
              [=](const Context& context, u32) { return along(kDimensions(context), axis); });
  return read_dimension<kDimensions>;
}

void bind_position(Binder& binder, std::string_view name, std::size_t axis) {
  Quick quick = read_thread_position;
  if (name == "%tid") {
    bind_source(binder, [=](const Context& context, u32 lane) {
      return context.executor.thread_positions[axis]
          .data()[std::size_t{context.warp.index} * kLanes + lane];
    });
  } else if (name == "%ntid") {
    quick = bind_dimension<block_shape>(binder, axis);
  } else if (name == "%ctaid") {
    quick = bind_dimension<block_position>(binder, axis);
  } else {
    Binder::require(name == "%nctaid");
    quick = bind_dimension<grid_shape>(binder, axis);
  }
  Step& step = binder.step;
  step.result = step.results.front();
  step.offset = axis;
  step.quick = step.result.width == Width::narrow ? quick : nullptr;
}

u64 clock_of(const Context& context, u32 /*lane*/) {
  return context.executor.device.clock + context.executor.instructions;
}

struct Special {
  std::string_view name;
  u64 (*value)(const Context& context, u32 lane);
};

constexpr Special kSpecials[] = {
    {"%laneid", [](const Context&, u32 lane) -> u64 { return lane; }},
    {"%lanemask_eq", [](const Context&, u32 lane) -> u64 { return lane_bit(lane); }},
    {"%lanemask_lt", [](const Context&, u32 lane) -> u64 { return lane_bit(lane) - 1; }},
    {"%lanemask_le", [](const Context&, u32 lane) -> u64 { return lane_bit(lane) * 2 - 1; }},
    {"%lanemask_ge", [](const Context&, u32 lane) -> u64 { return -lane_bit(lane); }},
    {"%lanemask_gt", [](const Context&, u32 lane) -> u64 { return -lane_bit(lane) * 2; }},
    {"%warpid", [](const Context& at, u32) -> u64 { return at.warp.index; }},
    {"%nwarpid", [](const Context&, u32) -> u64 { return kMaxThreadsPerMultiprocessor / kLanes; }},
    {"%smid", [](const Context& at, u32) { return at.block.number % kMultiprocessors; }},
    {"%nsmid", [](const Context&, u32) -> u64 { return kMultiprocessors; }},
    {"%gridid", [](const Context& at, u32) { return at.executor.launch->number; }},
    {"%dynamic_smem_size",
     [](const Context& at, u32) -> u64 { return at.executor.launch->dynamic_shared_bytes; }},
    {"%total_smem_size",
     [](const Context& at, u32) -> u64 {
       return at.executor.launch->kernel->shared_bytes + at.executor.launch->dynamic_shared_bytes;
     }},
    // Cooperative groups find the grid's barrier through these two.
    {"%envreg1", [](const Context& at, u32) { return at.executor.launch->grid_barrier >> 32; }},
    {"%envreg2", [](const Context& at, u32) { return at.executor.launch->grid_barrier; }},
    {"%clock", clock_of},
    {"%clock64", clock_of},
    {"%globaltimer", clock_of},
};

}  // namespace

void bind_special(Binder& binder, std::string_view name) {
  if (const std::size_t dot = name.find('.'); dot != std::string_view::npos) {
    const std::size_t axis = std::string_view("xyz").find(name.substr(dot + 1));
    Binder::require(axis < 3);
    return bind_position(binder, name.substr(0, dot), axis);
  }
  const auto* special = std::ranges::find(kSpecials, name, &Special::name);
  if (special != std::end(kSpecials)) {
    return bind_source(binder, special->value);
  }
  binder.effect(
      [name](const Step& step, Context& context) {
        context.stop(Outcome::unsupported, step, context.lanes,
                     "the special register `" + std::string(name) + "`");
      },
      Flow::own);
}

}  // namespace clinic::sim
