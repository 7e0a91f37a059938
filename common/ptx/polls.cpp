#include "ptx/polls.hpp"

#include <algorithm>

#include "ptx/uses.hpp"

namespace clinic::ptx {
namespace {

struct Fate {
  bool only_compared = true;
  bool seeds_swap = false;
};

bool is_register(const Operand& operand, std::uint32_t reg) {
  return operand.kind == Operand::reg && operand.index == reg;
}

// Follows a value through moves, conversions and bit tests.
Fate fate_of(const Uses& uses, std::uint32_t start) {
  Fate fate;
  uses.follow(start, {"mov", "cvt", "and", "xor", "shr", "sub"},
              [&](const Instruction& reader, std::uint32_t reg) {
                fate.only_compared &= reader.opcode == "setp";
                fate.seeds_swap |= reader.has("cas") && reader.inputs.size() > 1 &&
                                   is_register(reader.inputs[1], reg);
              });
  return fate;
}

// A guarded jump, then an atomic on the same address, with nothing that waits or loops between.
bool guards_atomic(const Function& function, const Uses& uses, std::size_t load) {
  constexpr std::size_t kReach = 16;
  const std::size_t end = std::min(function.code.size(), load + kReach);
  for (std::size_t at = load + 1; at < end && !function.code[at].opcode.starts_with("bar"); ++at) {
    const Instruction& next = function.code[at];
    if ((next.opcode == "atom" || next.opcode == "red") && !next.inputs.empty() &&
        !next.has("add") && uses.same_address(function.code[load].inputs[0], next.inputs[0])) {
      return true;
    }
  }
  return false;
}

// A loop that does nothing but load until the value differs, after which the value may be data.
bool spins(const Function& function, std::size_t load) {
  constexpr std::size_t kMostBefore = 4;
  if (load + 2 >= function.code.size()) {
    return false;
  }
  const Instruction& test = function.code[load + 1];
  const Instruction& jump = function.code[load + 2];
  return test.opcode == "setp" && !test.inputs.empty() && !test.results.empty() &&
         is_register(test.inputs[0], function.code[load].results[0].index) &&
         jump.opcode == "bra" && is_register(jump.guard, test.results[0].index) &&
         !jump.inputs.empty() && load - jump.inputs[0].index <= kMostBefore;
}

}  // namespace

std::vector<bool> polling_loads(const Function& function) {
  const Uses uses(function);
  std::vector<bool> polls(function.code.size());
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    const Instruction& load = function.code[at];
    if (load.opcode != "ld" || load.has("param") || load.inputs.empty() ||
        load.results.size() != 1 || load.results[0].kind != Operand::reg) {
      continue;
    }
    const Fate fate = fate_of(uses, load.results[0].index);
    polls[at] = fate.seeds_swap || (load.has("volatile") && spins(function, at)) ||
                (fate.only_compared && (load.has("volatile") || guards_atomic(function, uses, at)));
  }
  return polls;
}

}  // namespace clinic::ptx
