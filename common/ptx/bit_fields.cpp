#include "ptx/bit_fields.hpp"

#include "ptx/uses.hpp"

namespace clinic::ptx {
namespace {

// The load of the word in which the instruction replaces fixed bits, if it does.
const Instruction* load_under(const Instruction& update, const Uses& uses) {
  const bool inserts = update.opcode == "bfi";
  if ((!inserts && update.opcode != "and" && update.opcode != "or") || update.inputs.size() < 2 ||
      update.inputs.back().kind != Operand::integer || update.results.size() != 1 ||
      update.results[0].kind != Operand::reg) {
    return nullptr;
  }
  const Instruction* load = uses.writer(update.inputs[inserts ? 1 : 0]);
  const bool counts = load != nullptr && load->opcode == "ld" && !load->inputs.empty() &&
                      (update.opcode != "or" || load->has("local"));
  return counts ? load : nullptr;
}

}  // namespace

std::vector<bool> bit_field_updates(const Function& function) {
  const Uses uses(function);
  std::vector<bool> updates(function.code.size());
  for (std::size_t at = 0; at < function.code.size(); ++at) {
    if (const Instruction* load = load_under(function.code[at], uses)) {
      uses.follow(
          function.code[at].results[0].index, {"and", "or", "bfi", "mov", "cvt"},
          [&](const Instruction& reader, std::uint32_t /*reg*/) {
            if (reader.opcode == "st" && uses.same_address(load->inputs[0], reader.inputs[0])) {
              updates[at] = true;
            }
          });
    }
  }
  return updates;
}

}  // namespace clinic::ptx
