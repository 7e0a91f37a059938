// mov, the special registers, and conversions between address spaces.
#include <algorithm>

#include "sim/ops/pure.hpp"
#include "sim/ops/transfer.hpp"

namespace clinic::sim {
namespace {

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

// Such memory holds zeros already, and no thread can reach it before it has taken the address.
void bind_reserved_address(Binder& binder, const ptx::Operand& variable) {
  const u64 address = binder.draft.image.address_of(variable);
  bind_source(binder, [=](const Context& context, u32) {
    Region* const region = region_holding(context, kSharedWindow + address, 1);
    if (region != nullptr) {
      region->defined = {region->defined.marks(), region->size, true};
    }
    return address;
  });
}

// Double-precision functions, shuffles of doubles and pairs of halves all take values apart.
template <class Whole>
CLINIC_VECTORIZED bool split_in_two(const Step& step, Context& context) {
  const auto wholes = load_as<PerLane<Whole>>(context.operands.at(step.inputs[0]));
  constexpr u32 kBits = sizeof(Whole) * 4;
  for (const u32 part : {0, 1}) {
    u32* const lanes = context.operands.at<u32>(step.results[part]);
    for (u32 lane = 0; lane < kLanes; ++lane) {
      lanes[lane] = low_bits(wholes[lane] >> part * kBits, kBits);
    }
  }
  return true;
}

// mov.b64 {low, high}, whole;  and the reverse.
void bind_repacking(Binder& binder, Type type) {
  const std::size_t inputs = binder.instruction.inputs.size();
  const std::size_t parts = std::max(inputs, binder.instruction.results.size());
  Binder::require(parts == 2 || parts == 4);
  const std::size_t bits = type.bits / parts;
  if (inputs == 2 && bits == 32) {
    return bind_lanewise(binder, [](u32 low, u32 high) { return u64{high} << 32 | low; });
  }
  if (inputs == 2 && bits == 16) {
    return bind_lanewise(binder, [](u16 low, u32 high) { return high << 16 | low; });
  }
  if (inputs > 1) {
    return bind_scalar(binder, std::vector(parts, Width::narrow), {[=](const Values& in) {
                         u64 whole = 0;
                         for (std::size_t part = 0; part < parts; ++part) {
                           whole |= low_bits(in[part], bits) << part * bits;
                         }
                         return whole;
                       }});
  }
  std::vector<Scalar> results;
  for (std::size_t part = 0; part < parts; ++part) {
    results.emplace_back([=](const Values& in) { return low_bits(in[0] >> part * bits, bits); });
  }
  bind_scalar(binder, {width_of(type)}, results);
  if (parts == 2 && bits >= 16 && binder.step.inputs[0].width == width_of(type) &&
      std::ranges::count(binder.step.results, Width::predicate, &Slot::width) == 0) {
    binder.step.quick = bits == 32 ? split_in_two<u64> : split_in_two<u32>;
  }
}

// True if the source is a variable in the frame, whose address depends on the depth of the call.
bool bind_frame_address(Binder& binder, u64 window) {
  const ptx::Operand& source = binder.instruction.inputs[0];
  if (source.kind != ptx::Operand::variable ||
      !binder.draft.frame_variables.contains(source.index)) {
    return false;
  }
  const u64 offset = window + binder.frame_part(source).offset + source.value;
  bind_source(binder, [=](const Context& context, u32) {
    return local_address(context.frame.depth) + offset;
  });
  return true;
}

void bind_move(Binder& binder) {
  const Type type = binder.take_type();
  const ptx::Instruction& instruction = binder.instruction;
  binder.step.flow = Flow::move;
  if (instruction.results.size() != 1 || instruction.inputs.size() != 1) {
    bind_repacking(binder, type);
  } else if (instruction.inputs[0].kind == ptx::Operand::special) {
    bind_special(binder, binder.draft.image.module().special_names[instruction.inputs[0].index]);
  } else if (instruction.inputs[0].kind == ptx::Operand::variable &&
             binder.draft.image.module().variables[instruction.inputs[0].index].reserved) {
    bind_reserved_address(binder, instruction.inputs[0]);
  } else if (type.family == Type::predicate) {
    bind_on_masks<std::identity, 1>(binder);
  } else if (!bind_frame_address(binder, 0)) {
    with_word(type, [&]<class T>(T) { bind_lanewise(binder, [](T a) { return a; }); });
  }
}

template <u64 kShift>
void bind_shifted_address(Binder& binder) {
  bind_lanewise(binder, [](u64 address) { return address + kShift; });
}

void bind_convert_address(Binder& binder) {
  Binder::require(binder.take_type().bits == 64);
  binder.require_operands(1, 1);
  binder.step.flow = Flow::move;
  const bool leaves_generic = binder.take("to");
  const Space space = binder.take_space();
  if (space == Space::shared) {
    leaves_generic ? bind_shifted_address<-kSharedWindow>(binder)
                   : bind_shifted_address<kSharedWindow>(binder);
  } else if (space != Space::local) {
    bind_shifted_address<0>(binder);
  } else if (leaves_generic) {
    bind_shifted_address<-kLocalWindow>(binder);
  } else if (!bind_frame_address(binder, kLocalWindow)) {
    bind_shifted_address<kLocalWindow>(binder);
  }
}

Space space_of(const Context& context, u64 address) {
  for (const Space space : {Space::shared, Space::local}) {
    if (address - window_of(space) < kWindowBytes) {
      return space;
    }
  }
  if (address - kParameterWindow < kWindowBytes) {
    return Space::param;
  }
  const Region* region = context.executor.device.memory.near(address);
  return region != nullptr && region->kind == Region::Kind::constant ? Space::constant
                                                                     : Space::global;
}

void bind_is_in_space(Binder& binder) {
  binder.require_operands(1, 1);
  binder.effect(
      [space = binder.take_space(), result = binder.result(0),
       address = binder.input(0, Width::wide)](const Step& /*step*/, Context& context) {
        for (const u32 lane : LanesOf(context.lanes)) {
          const bool inside = space_of(context, context.operands.read(address, lane)) == space;
          context.operands.write(result, lane, inside ? 1 : 0);
        }
      },
      Flow::compute);
}

// A policy only advises the caches, so any value will do.
void bind_cache_policy(Binder& binder) {
  binder.ignore({"fractional", "range", "cvt", "global", "L2", "b64", "L2::evict_first",
                 "L2::evict_last", "L2::evict_normal", "L2::evict_unchanged"});
  binder.result(0);
  binder.effect([](const Step& step,
                   Context& context) { clear_results(context, step.results, context.lanes); },
                Flow::own);
}

}  // namespace

void add_moves(OpcodeTable& table) {
  table["createpolicy"] = bind_cache_policy;
  table["mov"] = bind_move;
  table["cvta"] = bind_convert_address;
  table["isspacep"] = bind_is_in_space;
}

}  // namespace clinic::sim
