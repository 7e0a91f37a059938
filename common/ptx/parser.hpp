// The parser's state. parse_module.cpp reads declarations; parse_body.cpp reads instructions.
#pragma once

#include <map>
#include <tuple>
#include <unordered_map>

#include "ptx/lexer.hpp"
#include "ptx/module.hpp"

namespace clinic::ptx {

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}
  Module parse_module();

 private:
  static constexpr std::uint64_t kMaxFiles = 1 << 16;

  struct RegisterRange {  // %r<9>
    std::uint32_t first = 0;
    std::uint32_t count = 0;
  };
  struct LabelUse {
    std::string_view name;
    std::size_t instruction = 0;
    std::size_t input = 0;
  };
  struct Scope {
    std::unordered_map<std::string_view, Operand> names;
    std::unordered_map<std::string_view, RegisterRange> ranges;
    std::unordered_map<std::string_view, std::vector<std::string_view>> jump_tables;
    std::vector<LabelUse> label_uses;
  };

  void parse_declaration();
  void parse_file();
  void parse_function(bool is_kernel);
  std::vector<std::uint32_t> parse_parameters();
  std::uint32_t parse_variable(Space space, bool external);
  void parse_initializer(Variable& variable, Type type);
  Relocation parse_address_constant();

  void parse_body(Function& function);
  void close_scope(Function& function);
  void parse_directive(Function& function);
  void parse_registers(Function& function);
  void parse_location(Function& function);
  void parse_label(Function& function, std::string_view name);
  void parse_instruction(Function& function, Instruction instruction, std::string_view spelling);
  void parse_operands(const Function& function, Instruction& instruction);
  void parse_operand_group(const Function& function, std::vector<Operand>& into);
  Operand parse_value(std::string_view& unknown_name);
  void connect_carry(Function& function, Instruction& instruction);
  [[nodiscard]] std::optional<Operand> look_up(std::string_view name) const;

  Lexer lexer_;
  Module module_;
  std::vector<Scope> scopes_{1};
  std::map<std::tuple<std::uint64_t, std::uint64_t, std::uint64_t>, std::uint32_t> positions_;
  std::map<std::tuple<std::uint32_t, int, std::uint32_t>, std::uint32_t> sources_;
  std::uint32_t source_ = kNone;
  std::uint32_t carry_ = kNone;
};

}  // namespace clinic::ptx
