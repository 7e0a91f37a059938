#include "ptx/uses.hpp"

#include <algorithm>
#include <set>

namespace clinic::ptx {

Uses::Uses(const Function& function)
    : readers_(function.registers.size()), writer_(function.registers.size()) {
  for (const Instruction& instruction : function.code) {
    for (const Operand& input : instruction.inputs) {
      if (input.kind == Operand::reg) {
        readers_[input.index].push_back(&instruction);
      }
    }
    for (const Operand& result : instruction.results) {
      if (result.kind == Operand::reg) {
        writer_[result.index] = &instruction;
      }
    }
  }
}

void Uses::follow(std::uint32_t start, std::initializer_list<std::string_view> carriers,
                  const std::function<void(const Instruction&, std::uint32_t)>& visit) const {
  std::set<std::uint32_t> seen{start};
  for (std::vector<std::uint32_t> pending{start}; !pending.empty();) {
    const std::uint32_t reg = pending.back();
    pending.pop_back();
    for (const Instruction* reader : readers_[reg]) {
      if (std::ranges::count(carriers, reader->opcode) == 0) {
        visit(*reader, reg);
        continue;
      }
      for (const Operand& result : reader->results) {
        if (result.kind == Operand::reg && seen.insert(result.index).second) {
          pending.push_back(result.index);
        }
      }
    }
  }
}

bool Uses::same_address(const Operand& one, const Operand& other) const {
  const Operand a = before_conversion(one);
  const Operand b = before_conversion(other);
  return one.value == other.value && a.kind == b.kind && a.index == b.index;
}

Operand Uses::before_conversion(Operand address) const {
  for (int steps = 0; steps < 2; ++steps) {
    const Instruction* source = writer(address);
    if (source != nullptr && source->inputs.size() == 1 && source->results.size() == 1 &&
        (source->opcode == "cvta" || source->opcode == "mov")) {
      address = source->inputs[0];
    }
  }
  return address;
}

}  // namespace clinic::ptx
