// mov, and conversions between address spaces.
#include <algorithm>

#include "sim/ops/pure.hpp"
#include "sim/ops/special_registers.hpp"
#include "sim/ops/transfer.hpp"

namespace clinic::sim {
namespace {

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
