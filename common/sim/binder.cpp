#include "sim/binder.hpp"

#include <algorithm>
#include <utility>

#include "ptx/bit_fields.hpp"
#include "ptx/polls.hpp"

namespace clinic::sim {
namespace {

using ptx::Operand;

constexpr u64 kMaxFrameBytes = 512 << 10;  // CUDA's limit on a thread's local memory.

const OpcodeTable& opcodes() {
  // Never destroyed: a program may launch a kernel from a global's destructor.
  static const OpcodeTable& table = *[] {
    auto* all = new OpcodeTable;
    for (const auto add :
         {add_arithmetic, add_async_copies, add_atomics, add_bit_operations, add_comparisons,
          add_control_flow, add_conversions, add_loads_and_stores, add_matrix_operations,
          add_mbarriers, add_moves, add_textures, add_video_operations, add_warp_primitives}) {
      add(*all);
    }
    return all;
  }();
  return table;
}

// Places variables one after another. Those that do not fit get no place, so that any instruction
// which names one is unsupported.
class Packer {
 public:
  Packer(const ptx::Module& module, std::map<u32, FramePart>& places)
      : module_(module), places_(places) {}

  std::vector<FramePart> place(const std::vector<u32>& variables, Space space) {
    std::vector<FramePart> parts;
    for (const u32 index : variables) {
      const ptx::Variable& variable = module_.variables[index];
      const u64 offset = ptx::rounded_up(end, variable.alignment);
      if (variable.space == space && offset + variable.size <= kMaxFrameBytes) {
        parts.push_back({static_cast<u32>(offset), static_cast<u32>(variable.size)});
        places_[index] = parts.back();
        end = offset + variable.size;
      }
    }
    return parts;
  }

  u32 end = 0;

 private:
  const ptx::Module& module_;
  std::map<u32, FramePart>& places_;
};

void lay_out_frame(RoutineDraft& draft) {
  const ptx::Function& function = draft.function;
  Routine& routine = draft.routine;
  Packer frame(draft.image.module(), draft.frame_variables);
  Packer arguments(draft.image.module(), draft.kernel_parameters);
  routine.parameters =
      (function.is_kernel ? arguments : frame).place(function.parameters, Space::param);
  routine.returns = frame.place(function.returns, Space::param);
  const std::vector<FramePart> arrays = frame.place(function.locals, Space::local);
  routine.addressable_bytes = frame.end;
  frame.place(function.locals, Space::param);
  routine.frame_bytes = frame.end;
  for (const FramePart array : arrays) {
    routine.fresh_marks.resize(std::size_t{frame.end} * kLanes, kDefined);
    for (u32 lane = 0; lane < kLanes; ++lane) {
      std::fill_n(routine.fresh_marks.begin() + lane * frame.end + array.offset, array.bytes,
                  kNeverWritten);
    }
  }
}

Step bind_step(RoutineDraft& draft, std::size_t at) {
  Step step;
  Binder binder(draft, at, step);
  const Step unbound = step;
  try {
    const auto found = opcodes().find(binder.instruction.opcode);
    Binder::require(found != opcodes().end() && !binder.instruction.malformed);
    found->second(binder);
    Binder::require(binder.took_all());
    step.flow = draft.bit_field_updates[at] ? Flow::bit_field : step.flow;
    step.overwrites =
        !step.guarded && !step.results.empty() &&
        std::ranges::all_of(binder.instruction.results, [&](const Operand& result) {
          return result.kind != Operand::reg || draft.registers.is_fleeting[result.index];
        });
  } catch (const Binder::Refusal&) {
    step = unbound;
    binder.effect(
        [](const Step& refused, Context& context) {
          context.stop(Outcome::unsupported, refused, context.lanes,
                       "the instruction `" + refused.instruction->spelling() + "`");
        },
        Flow::own);
  }
  return step;
}

u64 literal_bits(const Operand& operand, Width width) {
  if (operand.kind == Operand::real32 && width == Width::wide) {
    return std::bit_cast<u64>(double{std::bit_cast<float>(static_cast<u32>(operand.value))});
  }
  if (operand.kind == Operand::real64 && width == Width::narrow) {
    return std::bit_cast<u32>(static_cast<float>(std::bit_cast<double>(operand.value)));
  }
  return operand.value;
}

}  // namespace

Routine bind_routine(Image& image, const ptx::Function& function, u32 first_id) {
  RoutineDraft draft{.image = image,
                     .function = function,
                     .registers = ptx::plan_registers(function),
                     .polls = ptx::polling_loads(function),
                     .bit_field_updates = ptx::bit_field_updates(function),
                     .undisturbed = function.is_kernel
                                        ? ptx::undisturbed_shared_reads(image.module(), function)
                                        : std::vector<bool>(function.code.size())};
  draft.routine.zeroed_units = draft.registers.lasting_units;
  draft.routine.register_units = draft.registers.units + 2;  // The last two take discarded results.
  draft.routine.constants.resize(1);
  lay_out_frame(draft);
  draft.routine.steps.reserve(function.code.size());
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    draft.routine.steps.push_back(bind_step(draft, at));
    draft.routine.steps.back().id = first_id + at;
  }
  return std::move(draft.routine);
}

Binder::Binder(RoutineDraft& routine_draft, std::size_t at, Step& target)
    : draft(routine_draft),
      instruction(draft.function.code[at]),
      step(target),
      at_(at),
      modifiers_(instruction.modifiers.begin(), instruction.modifiers.end()) {
  step.image = &draft.image;
  step.instruction = &instruction;
  step.guarded = instruction.guard.kind != Operand::none;
  if (step.guarded) {
    step.guard = slot_of(instruction.guard, Width::predicate);
  }
}

bool Binder::take(std::string_view modifier) { return take_any({modifier}).has_value(); }

std::optional<int> Binder::take_any(std::initializer_list<std::string_view> choices) {
  const auto found = std::ranges::find_first_of(modifiers_, choices);
  if (found == modifiers_.end()) {
    return std::nullopt;
  }
  const auto choice = static_cast<int>(std::ranges::find(choices, *found) - choices.begin());
  modifiers_.erase(found);
  return choice;
}

int Binder::take_one(std::initializer_list<std::string_view> choices) {
  const std::optional<int> choice = take_any(choices);
  if (!choice) {
    refuse();
  }
  return *choice;
}

void Binder::ignore(std::initializer_list<std::string_view> modifiers) {
  while (take_any(modifiers)) {
  }
}

Type Binder::take_type() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Type> type = ptx::type_named(modifier)) {
      take(modifier);
      return *type;
    }
  }
  refuse();
}

Space Binder::take_space() {
  for (const std::string_view modifier : modifiers_) {
    if (const std::optional<Space> space = ptx::space_named(modifier)) {
      take(modifier);
      return *space;
    }
  }
  return Space::generic;
}

void Binder::require_operands(std::size_t results, std::size_t inputs) const {
  require(instruction.results.size() == results && instruction.inputs.size() == inputs);
}

Slot Binder::input(std::size_t nth, Width width) {
  require(nth < instruction.inputs.size() && !instruction.inputs[nth].is_address);
  const Slot slot = slot_of(instruction.inputs[nth], width);
  require((slot.width == Width::predicate) == (width == Width::predicate));
  return step.inputs.emplace_back(slot);
}

Slot Binder::result(std::size_t nth) {
  require(nth < instruction.results.size());
  const Operand& operand = instruction.results[nth];
  if (operand.kind == Operand::none) {
    return step.results.emplace_back(
        Slot{static_cast<u32>(draft.registers.units * sizeof(Unit)), Slot::registers, Width::wide});
  }
  require(operand.kind == Operand::reg && !operand.negated && !operand.is_address);
  return step.results.emplace_back(slot_of(operand, Width::narrow));
}

Slot Binder::constant(u64 bits, Width width) {
  std::vector<Unit>& constants = draft.routine.constants;
  const auto [entry, is_new] =
      draft.constant_offsets.try_emplace({bits, width}, constants.size() * sizeof(Unit));
  const Slot slot{entry->second, Slot::constants, width};
  if (is_new) {
    constants.resize(constants.size() + (width == Width::wide ? 2 : 1));
    const Operands operands(nullptr, constants.data());
    for (u32 lane = 0; lane < kLanes; ++lane) {
      operands.write(slot, lane, bits);
    }
  }
  return slot;
}

Slot Binder::slot_of(const Operand& operand, Width width) {
  switch (operand.kind) {
    case Operand::reg: {
      require(operand.value == 0);
      const u32 place = draft.registers.place[operand.index];
      const Width own = draft.function.registers[operand.index];
      Slot slot = place == ptx::kNone
                      ? constant(0, own)
                      : Slot{static_cast<u32>(place * sizeof(Unit)), Slot::registers, own};
      slot.negated = operand.negated;
      return slot;
    }
    case Operand::integer:
    case Operand::real32:
    case Operand::real64:
      return constant(literal_bits(operand, width), width);
    case Operand::variable: {
      if (const auto found = draft.kernel_parameters.find(operand.index);
          found != draft.kernel_parameters.end()) {
        return constant(kParameterWindow + found->second.offset + operand.value, width);
      }
      const Space space = draft.image.module().variables[operand.index].space;
      require(space != Space::local && space != Space::param);
      return constant(draft.image.address_of(operand), width);
    }
    case Operand::function:
      return constant(draft.image.address_of(operand), width);
    default:
      refuse();
  }
}

Request Binder::request(std::size_t nth, Space space, u32 width, Intent intent) {
  require(nth < instruction.inputs.size() && instruction.inputs[nth].is_address &&
          std::has_single_bit(width) && width <= Access::kMaxWidth);
  Operand base = instruction.inputs[nth];
  Request request{.width = width, .intent = intent, .undisturbed = draft.undisturbed[at_]};
  if (base.kind == Operand::variable && draft.frame_variables.contains(base.index)) {
    const FramePart part = frame_part(base);
    require(base.value <= part.bytes && width <= part.bytes - base.value);
    request.in_frame = true;
    request.offset = part.offset + base.value;
    return request;
  }
  if (base.kind == Operand::variable) {
    space = draft.image.module().variables[base.index].space;
  }
  request.offset = window_of(space) + std::exchange(base.value, 0);
  request.base = slot_of(base, Width::wide);
  require(request.base.width == Width::wide ||
          (request.base.width == Width::narrow && window_of(space) != 0));
  return request;
}

u64 Binder::literal(std::size_t nth) const {
  require(nth < instruction.inputs.size() && instruction.inputs[nth].kind == Operand::integer);
  return instruction.inputs[nth].value;
}

FramePart Binder::frame_part(const Operand& operand) const {
  const auto found = draft.frame_variables.find(operand.index);
  require(operand.kind == Operand::variable && found != draft.frame_variables.end());
  return found->second;
}

}  // namespace clinic::sim
