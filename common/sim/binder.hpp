// Turns PTX instructions into steps. The function for an opcode takes the modifiers that it
// understands; if any is left, the instruction is unsupported, so none is ever silently ignored.
#pragma once

#include <initializer_list>
#include <map>
#include <string_view>

#include "ptx/registers.hpp"
#include "sim/access.hpp"

namespace clinic::sim {

Routine bind_routine(Image& image, const ptx::Function& function, u32 first_id);

// What the instructions of one function share while they are bound.
struct RoutineDraft {
  Image& image;
  const ptx::Function& function;
  Routine routine;
  ptx::RegisterPlan registers;
  std::map<u32, FramePart> frame_variables;
  std::map<u32, FramePart> kernel_parameters;
  std::map<std::pair<u64, Width>, u32> constant_offsets;
  std::vector<bool> polls;
  std::vector<bool> bit_field_updates;
  std::vector<bool> undisturbed;
};

class Binder {
 public:
  struct Refusal {};

  Binder(RoutineDraft& routine_draft, std::size_t at, Step& target);

  [[noreturn]] static void refuse() { throw Refusal{}; }
  static void require(bool condition) {
    if (!condition) {
      refuse();
    }
  }

  bool take(std::string_view modifier);
  // The position in `choices` of the first that is present.
  std::optional<int> take_any(std::initializer_list<std::string_view> choices);
  int take_one(std::initializer_list<std::string_view> choices);
  void ignore(std::initializer_list<std::string_view> modifiers);
  Type take_type();
  Space take_space();
  [[nodiscard]] bool took_all() const { return modifiers_.empty(); }

  void require_operands(std::size_t results, std::size_t inputs) const;
  // These add the operand to the step. A literal is given the width; a register keeps its own.
  Slot input(std::size_t nth, Width width);
  Slot result(std::size_t nth);
  Slot constant(u64 bits, Width width);
  Request request(std::size_t nth, Space space, u32 width, Intent intent);
  [[nodiscard]] u64 literal(std::size_t nth) const;
  [[nodiscard]] FramePart frame_part(const ptx::Operand& operand) const;

  void effect(Effect run, Flow flow) {
    step.effect = std::move(run);
    step.flow = flow;
  }

  [[nodiscard]] bool is_poll() const { return draft.polls[at_]; }

  RoutineDraft& draft;
  const ptx::Instruction& instruction;
  Step& step;

 private:
  Slot slot_of(const ptx::Operand& operand, Width width);

  std::size_t at_;
  std::vector<std::string_view> modifiers_;
};

constexpr Width width_of(Type type) {
  if (type.family == Type::predicate) {
    return Width::predicate;
  }
  return type.bits == 64 ? Width::wide : Width::narrow;
}

using OpcodeTable = std::map<std::string_view, void (*)(Binder&)>;

// One for each file in ops/.
void add_arithmetic(OpcodeTable& table);
void add_async_copies(OpcodeTable& table);
void add_atomics(OpcodeTable& table);
void add_bit_operations(OpcodeTable& table);
void add_comparisons(OpcodeTable& table);
void add_control_flow(OpcodeTable& table);
void add_conversions(OpcodeTable& table);
void add_loads_and_stores(OpcodeTable& table);
void add_matrix_operations(OpcodeTable& table);
void add_mbarriers(OpcodeTable& table);
void add_moves(OpcodeTable& table);
void add_textures(OpcodeTable& table);
void add_video_operations(OpcodeTable& table);
void add_warp_primitives(OpcodeTable& table);

}  // namespace clinic::sim
