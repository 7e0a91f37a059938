#include <algorithm>
#include <bit>

#include "ptx/parser.hpp"

namespace clinic::ptx {
namespace {

constexpr std::uint64_t kMaxVariableBytes = std::uint64_t{1} << 32;
constexpr std::uint64_t kMaxAlignment = 1 << 16;

}  // namespace

Module parse(std::string_view text) { return Parser(text).parse_module(); }

Module Parser::parse_module() {
  while (!lexer_.peek().empty()) {
    parse_declaration();
  }
  for (const Source& source : module_.sources) {
    module_.files.resize(std::max<std::size_t>(module_.files.size(), source.file + 1));
  }
  return std::move(module_);
}

void Parser::parse_declaration() {
  const bool external = lexer_.accept(".extern");
  const std::string_view word = lexer_.take();
  if (word == ".visible" || word == ".weak" || word == ".common") {
    return;
  }
  if (word == ".version" || word == ".target" || word == ".address_size" || word == ",") {
    lexer_.take();
  } else if (word == ".file") {
    parse_file();
  } else if (word == ".section") {
    lexer_.skip_past("}");
  } else if (word == ".pragma") {
    lexer_.skip_past(";");
  } else if (word == ".entry" || word == ".func") {
    parse_function(word == ".entry");
  } else if (const auto space = space_named(word.substr(1))) {
    parse_variable(*space, external);
    lexer_.expect(";");
  } else {
    lexer_.fail("unknown declaration `" + std::string(word.substr(0, 60)) + "`");
  }
}

void Parser::parse_file() {
  const std::uint64_t index = lexer_.integer();
  if (index >= kMaxFiles) {
    lexer_.fail("too many source files");
  }
  module_.files.resize(std::max<std::size_t>(module_.files.size(), index + 1));
  module_.files[index] = lexer_.string();
}

void Parser::parse_function(bool is_kernel) {
  Function function{.is_kernel = is_kernel};
  scopes_.emplace_back();
  function.returns = parse_parameters();
  const std::string_view name = lexer_.take();
  function.name = name;
  const Operand fresh{.kind = Operand::function,
                      .index = static_cast<std::uint32_t>(module_.functions.size())};
  const auto [entry, is_new] = scopes_.front().names.try_emplace(name, fresh);
  const Operand declared = entry->second;
  if (declared.kind != Operand::function) {
    lexer_.fail("a function has a variable's name");
  }
  if (is_new) {
    module_.functions.emplace_back();
  }
  function.parameters = parse_parameters();

  while (lexer_.peek() != "{" && lexer_.peek() != ";") {
    const std::string_view word = lexer_.take();
    if (word == ".maxntid" || word == ".reqntid") {
      function.max_threads = lexer_.integer();
      while (lexer_.accept(",")) {
        function.max_threads *= lexer_.integer();
      }
    } else if (word == ".pragma") {
      lexer_.skip_past(";");
    }
  }
  if (!lexer_.accept(";")) {
    parse_body(function);
  }
  scopes_.pop_back();
  if (!module_.functions[declared.index].is_defined) {
    module_.functions[declared.index] = std::move(function);
  }
}

std::vector<std::uint32_t> Parser::parse_parameters() {
  std::vector<std::uint32_t> parameters;
  if (!lexer_.accept("(")) {
    return parameters;
  }
  while (!lexer_.accept(")")) {
    lexer_.expect(".param");
    parameters.push_back(parse_variable(Space::param, false));
    lexer_.accept(",");
  }
  return parameters;
}

std::uint32_t Parser::parse_variable(Space space, bool external) {
  Variable variable{.space = space, .external = external};
  Type type;
  std::uint64_t alignment = 0;
  bool describes_pointee = false;
  while (lexer_.at_directive()) {
    const std::string_view word = lexer_.take().substr(1);
    describes_pointee |= word.starts_with("ptr");
    if (word.ends_with("align")) {
      const std::uint64_t bytes = lexer_.integer();
      alignment = describes_pointee ? alignment : bytes;
    } else if (word == "attribute") {
      variable.managed = true;
      lexer_.skip_past(")");
    } else if (const auto named = type_named(word)) {
      type = *named;
    }
  }
  const std::string_view name = lexer_.take();
  variable.name = name;
  variable.size = type.bytes();
  alignment = alignment == 0 ? variable.size : alignment;
  if (variable.size == 0 || !std::has_single_bit(alignment) || alignment > kMaxAlignment) {
    lexer_.fail("a variable has no usable type or alignment");
  }
  variable.alignment = alignment;
  while (lexer_.accept("[")) {
    const std::uint64_t length = lexer_.at_number() ? lexer_.integer() : 0;
    if (length >= kMaxVariableBytes || (variable.size *= length) >= kMaxVariableBytes) {
      lexer_.fail("a variable has 4 GiB or more");
    }
    lexer_.expect("]");
  }
  const auto index = static_cast<std::uint32_t>(module_.variables.size());
  scopes_.back().names[name] = {.kind = Operand::variable, .index = index};
  if (lexer_.accept("=")) {
    parse_initializer(variable, type);
  }
  module_.variables.push_back(std::move(variable));
  return index;
}

void Parser::parse_initializer(Variable& variable, Type type) {
  while (lexer_.peek() != ";") {
    if (lexer_.accept("{") || lexer_.accept("}") || lexer_.accept(",")) {
      continue;
    }
    const bool is_number = lexer_.at_number();
    std::uint64_t bits = is_number ? lexer_.literal().value : 0;
    // `0xFF00(name)` stands for one byte of an address.
    const bool is_masked = is_number && lexer_.accept("(");
    if (!is_number || is_masked) {
      Relocation relocation = parse_address_constant();
      relocation.offset = variable.initial.size();
      relocation.bytes = type.bytes();
      relocation.shift = is_masked ? std::countr_zero(bits) % 64 : 0;
      variable.relocations.push_back(relocation);
      bits = 0;
    }
    if (is_masked) {
      lexer_.expect(")");
    }
    for (int shift = 0; shift < type.bits; shift += 8) {
      variable.initial.push_back(static_cast<std::uint8_t>(bits >> shift));
    }
  }
  variable.size = std::max<std::uint64_t>(variable.size, variable.initial.size());
}

Relocation Parser::parse_address_constant() {
  const bool generic = lexer_.accept("generic") && lexer_.accept("(");
  std::optional<Operand> target = look_up(lexer_.take());
  if (!target || (target->kind != Operand::variable && target->kind != Operand::function)) {
    lexer_.fail("an initializer names nothing that has an address");
  }
  if (generic) {
    lexer_.expect(")");
  }
  target->value = lexer_.accept("+") ? lexer_.integer() : 0;
  return {.target = *target};
}

}  // namespace clinic::ptx
