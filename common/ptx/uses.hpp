// Which instructions of a function write and read each register, regardless of their order.
#pragma once

#include <functional>
#include <initializer_list>
#include <vector>

#include "ptx/module.hpp"

namespace clinic::ptx {

class Uses {
 public:
  explicit Uses(const Function& function);

  // The last in the code; null unless the operand is a register that something writes.
  [[nodiscard]] const Instruction* writer(const Operand& operand) const {
    return operand.kind == Operand::reg ? writer_[operand.index] : nullptr;
  }

  // Follows a register's value through the `carriers`. `visit` is given each other instruction that
  // reads it, and the register in which it does.
  void follow(std::uint32_t start, std::initializer_list<std::string_view> carriers,
              const std::function<void(const Instruction&, std::uint32_t)>& visit) const;

  // The generic and the global form of an address compare equal.
  [[nodiscard]] bool same_address(const Operand& one, const Operand& other) const;

 private:
  [[nodiscard]] Operand before_conversion(Operand address) const;

  std::vector<std::vector<const Instruction*>> readers_;
  std::vector<const Instruction*> writer_;
};

}  // namespace clinic::ptx
