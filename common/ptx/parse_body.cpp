#include <algorithm>
#include <charconv>

#include "ptx/parser.hpp"

namespace clinic::ptx {
namespace {

constexpr std::uint64_t kMaxRegisters = 1 << 22;
constexpr std::uint64_t kGroupScratchBytes = 288;

// Whether the first operand, given that it is no address, is written.
bool has_result(const Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  if (opcode == "bar" || opcode == "barrier") {
    return instruction.has("red");
  }
  return !instruction.is_jump() && opcode != "nanosleep" && opcode != "cp";
}

}  // namespace

void Parser::parse_body(Function& function) {
  source_ = kNone;
  carry_ = kNone;
  const std::size_t outside = scopes_.size();
  lexer_.expect("{");
  scopes_.emplace_back();
  while (scopes_.size() > outside) {
    if (lexer_.accept("{")) {
      scopes_.emplace_back();
    } else if (lexer_.accept("}")) {
      close_scope(function);
    } else if (lexer_.at_directive()) {
      parse_directive(function);
    } else if (lexer_.accept("@")) {
      Instruction instruction;
      std::string_view unknown;
      instruction.guard = parse_value(unknown);
      if (instruction.guard.kind != Operand::reg ||
          function.registers[instruction.guard.index] != Width::predicate) {
        lexer_.fail("a guard is not a predicate");
      }
      parse_instruction(function, std::move(instruction), lexer_.take());
    } else if (const std::string_view word = lexer_.take(); lexer_.accept(":")) {
      parse_label(function, word);
    } else if (word != ";") {
      parse_instruction(function, {}, word);
    }
  }
  for (const LabelUse& use : scopes_.back().label_uses) {
    function.code[use.instruction].malformed = true;
  }
  function.code.push_back({.opcode = "ret", .source = source_});
  function.is_defined = true;
}

// A label may follow its use, so uses wait until their scope is complete.
void Parser::close_scope(Function& function) {
  const Scope scope = std::move(scopes_.back());
  scopes_.pop_back();
  for (const LabelUse& use : scope.label_uses) {
    const auto found = scope.names.find(use.name);
    if (found == scope.names.end()) {
      scopes_.back().label_uses.push_back(use);
    } else {
      function.code[use.instruction].inputs[use.input] = found->second;
    }
  }
}

void Parser::parse_directive(Function& function) {
  const std::string_view word = lexer_.peek();
  if (word == ".reg" || word.starts_with(".reg.")) {
    parse_registers(function);
  } else if (lexer_.accept(".loc")) {
    parse_location(function);
  } else if (const auto space = space_named(lexer_.take().substr(1))) {
    const std::uint32_t variable = parse_variable(*space, false);
    if (*space == Space::local || *space == Space::param) {
      function.locals.push_back(variable);
    }
    lexer_.expect(";");
  } else {
    lexer_.skip_past(";");
  }
}

void Parser::parse_registers(Function& function) {
  std::string_view word = lexer_.take().substr(std::string_view(".reg").size());
  word = word.empty() ? lexer_.take() : word;
  const std::optional<Type> type = type_named(word.substr(1));
  if (!type) {  // Vectors and 128 bits. The instructions that use them come out as malformed.
    lexer_.skip_past(";");
    return;
  }
  Width width = type->bits == 64 ? Width::wide : Width::narrow;
  width = type->family == Type::predicate ? Width::predicate : width;
  do {
    const std::string_view name = lexer_.take();
    const auto first = static_cast<std::uint32_t>(function.registers.size());
    std::uint64_t count = 1;
    if (lexer_.accept("<")) {
      count = lexer_.integer();
      lexer_.expect(">");
      scopes_.back().ranges[name] = {first, static_cast<std::uint32_t>(count)};
    } else {
      scopes_.back().names[name] = {.kind = Operand::reg, .index = first};
    }
    if (count > kMaxRegisters - first) {
      lexer_.fail("too many registers");
    }
    function.registers.resize(first + count, width);
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

// .loc FILE LINE COLUMN [, function_name LABEL, inlined_at FILE LINE COLUMN]
void Parser::parse_location(Function& function) {
  const auto read_position = [&] {
    return std::tuple{lexer_.integer(), lexer_.integer(), lexer_.integer()};
  };
  const auto position = read_position();
  Source source{static_cast<std::uint32_t>(std::get<0>(position) % kMaxFiles),
                static_cast<int>(std::get<1>(position))};
  if (lexer_.accept(",")) {
    lexer_.skip_past("inlined_at");
    const auto caller = positions_.find(read_position());
    source.inlined_at = caller == positions_.end() ? kNone : caller->second;
  }
  if (source.line == 0) {  // Code that the compiler merged or moved: the last line is the nearest.
    return;
  }
  const auto [entry, is_new] =
      sources_.try_emplace({source.file, source.line, source.inlined_at}, module_.sources.size());
  if (is_new) {
    module_.sources.push_back(source);
  }
  source_ = positions_[position] = entry->second;
  function.source = function.source == kNone ? source_ : function.source;
}

void Parser::parse_label(Function& function, std::string_view name) {
  if (lexer_.accept(".branchtargets")) {
    std::vector<std::string_view>& targets = scopes_.back().jump_tables[name];
    do {
      targets.push_back(lexer_.take());
    } while (lexer_.accept(","));
  } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
    lexer_.skip_past(";");
  } else {
    scopes_.back().names[name] = {.kind = Operand::label,
                                  .index = static_cast<std::uint32_t>(function.code.size())};
  }
}

void Parser::parse_instruction(Function& function, Instruction instruction,
                               std::string_view spelling) {
  instruction.source = source_;
  std::size_t dot = spelling.find('.');
  instruction.opcode = spelling.substr(0, dot);
  while (dot != std::string_view::npos) {
    spelling.remove_prefix(dot + 1);
    dot = spelling.find('.');
    instruction.modifiers.emplace_back(spelling.substr(0, dot));
  }
  const Lexer start = lexer_;
  const std::size_t label_uses = scopes_.back().label_uses.size();
  try {
    parse_operands(function, instruction);
    connect_carry(function, instruction);
  } catch (const ParseError&) {
    instruction.malformed = true;
    instruction.results.clear();
    instruction.inputs.clear();
    scopes_.back().label_uses.resize(label_uses);
    lexer_ = start;
    lexer_.skip_past(";");
  }
  function.code.push_back(std::move(instruction));
}

void Parser::parse_operands(const Function& function, Instruction& instruction) {
  const bool is_call = instruction.opcode == "call";
  if (lexer_.peek() != ";" && lexer_.peek() != "[" &&
      (is_call ? lexer_.peek() == "(" : has_result(instruction))) {
    const std::size_t label_uses = scopes_.back().label_uses.size();
    parse_operand_group(function, instruction.results);
    if (lexer_.accept("|")) {
      parse_operand_group(function, instruction.results);
    }
    if (scopes_.back().label_uses.size() != label_uses) {
      lexer_.fail("a result is not declared");
    }
    lexer_.accept(",");
  }
  for (int group = 0; !lexer_.accept(";"); ++group) {
    if (is_call && group == 2) {
      lexer_.take();  // The prototype of an indirect call.
    } else {
      parse_operand_group(function, instruction.inputs);
    }
    if (lexer_.peek() != ";") {
      lexer_.expect(",");
    }
  }
}

// One operand, an address in brackets, or a list in braces or parentheses.
void Parser::parse_operand_group(const Function& function, std::vector<Operand>& into) {
  const auto add = [&] {
    std::string_view unknown;
    const Operand operand = parse_value(unknown);
    if (unknown.empty()) {
      into.push_back(operand);
      return;
    }
    std::vector<std::string_view> labels{unknown};
    for (const Scope& scope : scopes_) {
      const auto table = scope.jump_tables.find(unknown);
      labels = table == scope.jump_tables.end() ? labels : table->second;
    }
    for (const std::string_view label : labels) {
      scopes_.back().label_uses.push_back({label, function.code.size(), into.size()});
      into.emplace_back();
    }
  };
  if (lexer_.accept("[")) {
    add();
    into.back().is_address = !lexer_.accept(",");
    if (!into.back().is_address) {  // A texture or surface, and then coordinates.
      parse_operand_group(function, into);
    }
    lexer_.expect("]");
  } else if (lexer_.peek() == "{" || lexer_.peek() == "(") {
    const std::string_view close = lexer_.take() == "{" ? "}" : ")";
    while (!lexer_.accept(close)) {
      add();
      lexer_.accept(",");
    }
  } else {
    add();
  }
}

Operand Parser::parse_value(std::string_view& unknown_name) {
  if (lexer_.at_number()) {
    return lexer_.literal();
  }
  const bool negated = lexer_.accept("!");
  const std::string_view name = lexer_.take();
  if (name == "_") {
    return {};
  }
  if (name == "WARP_SZ") {
    return {.kind = Operand::integer, .value = 32};
  }
  std::optional<Operand> operand = look_up(name);
  if (!operand && name == "%reserved_smem_offset_1") {  // Where tiles of several warps meet.
    const auto index = static_cast<std::uint32_t>(module_.variables.size());
    module_.variables.push_back({.name = "group_scratch",
                                 .space = Space::shared,
                                 .size = kGroupScratchBytes,
                                 .alignment = sizeof(std::uint64_t),
                                 .reserved = true});
    return scopes_.front().names[name] = {.kind = Operand::variable, .index = index};
  }
  if (!operand && name.starts_with('%')) {
    auto& names = module_.special_names;
    const auto index = static_cast<std::uint32_t>(std::ranges::find(names, name) - names.begin());
    if (index == names.size()) {
      names.emplace_back(name);
    }
    return {.kind = Operand::special, .index = index};
  }
  if (!operand || operand->kind == Operand::label) {
    unknown_name = name;
    return {};
  }
  operand->negated = negated;
  if (lexer_.accept("+") || lexer_.peek() == "-") {
    operand->value = lexer_.integer();
  }
  return *operand;
}

// The carry flag becomes an ordinary predicate, so that later passes need not know about it.
void Parser::connect_carry(Function& function, Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const bool reads = opcode == "addc" || opcode == "subc" || opcode == "madc";
  const bool writes = instruction.has("cc");
  if ((reads || writes) && carry_ == kNone) {
    carry_ = function.registers.size();
    function.registers.push_back(Width::predicate);
  }
  if (reads) {
    instruction.inputs.push_back({.kind = Operand::reg, .index = carry_});
  }
  if (writes) {
    instruction.results.push_back({.kind = Operand::reg, .index = carry_});
  }
}

std::optional<Operand> Parser::look_up(std::string_view name) const {
  const std::size_t stem = name.find_last_not_of("0123456789") + 1;
  std::uint32_t number = kNone;
  std::from_chars(name.data() + stem, name.data() + name.size(), number);
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    const auto range = scope->ranges.find(name.substr(0, stem));
    if (range != scope->ranges.end() && number < range->second.count) {
      return Operand{.kind = Operand::reg, .index = range->second.first + number};
    }
    if (const auto found = scope->names.find(name); found != scope->names.end()) {
      return found->second;
    }
  }
  return std::nullopt;
}

}  // namespace clinic::ptx
