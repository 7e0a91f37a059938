#include "checks/declarations.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "checks/constant_expression.hpp"
#include "checks/words.hpp"
#include "ptx/module.hpp"

namespace clinic::checks {
namespace {

constexpr int kDeepestType = 6;

struct Layout {
  std::uint64_t size = 0;  // 0 if it is not known.
  std::uint64_t alignment = 1;
};

bool has_any(std::string_view text, std::initializer_list<std::string_view> wanted) {
  const std::vector<std::string_view> words = words_of(text);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

// The declarators of one statement or parameter list: "float a[4], *b", "int n, float* x".
// Nothing if the text is something else.
std::vector<Declaration> parse_declarators(std::string_view text, std::string_view source) {
  std::vector<Declaration> declarations;
  for (const std::string& piece : split_arguments(fmt::format("({})", text))) {
    const std::string_view declarator = std::string_view(piece).substr(0, piece.find('='));
    const std::string_view head = trimmed(declarator.substr(0, declarator.find_first_of("[{")));
    const std::vector<std::string_view> words = words_of(head);
    if (words.empty() || !is_word_character(head.back()) ||
        head.find_first_of(".+-/%!|?^") != kNowhere ||
        has_any(head, {"return", "else", "delete", "new", "sizeof", "case", "do"})) {
      return {};
    }
    const std::size_t name = head.size() - words.back().size();
    Declaration declaration{
        .type = std::string(trimmed(head.substr(0, std::min(name, head.find_first_of("*&"))))),
        .pointers = static_cast<int>(std::ranges::count(head, '*'))};
    if (declaration.type.empty() && !declarations.empty()) {
      declaration.type = declarations.back().type;
    }
    if (declaration.type.empty() || declaration.type.ends_with(':')) {
      return {};
    }
    for (std::string_view rest = trimmed(declarator.substr(head.size()));
         rest.starts_with('[') && rest.find(']') != kNowhere;
         rest = trimmed(rest.substr(rest.find(']') + 1))) {
      declaration.lengths.push_back(evaluate(rest.substr(1, rest.find(']') - 1), source));
    }
    declarations.push_back(std::move(declaration));
  }
  return declarations;
}

// Just after the semicolon, brace, open bracket or directive that comes before a position.
std::size_t start_of_statement(std::string_view source, std::size_t at) {
  for (int depth = 0; at > 0; --at) {
    const char c = source[at - 1];
    depth += static_cast<int>(c == ')' || c == ']') - static_cast<int>(c == '(' || c == '[');
    if (depth < 0 || c == ';' || c == '{' || c == '}' ||
        (c == '\n' && ends_in_directive(source.substr(0, at - 1)))) {
      break;
    }
  }
  return at;
}

// The declaration whose name starts at a position, if one does.
std::optional<Declaration> declaration_at(std::string_view source, std::size_t at) {
  const std::size_t start = start_of_statement(source, at);
  std::size_t end = source.find_first_of(";,=(){[", at);
  while (end != kNowhere && source[end] == '[') {
    end = source.find_first_of(";,=(){[", source.find(']', end));
  }
  end = std::min(end, source.size());
  const std::string_view before = source.substr(start, at - start);
  const std::size_t equals = before.rfind('=');
  if (equals != kNowhere && before.find(',', equals) == kNowhere) {
    return std::nullopt;
  }
  std::vector<Declaration> all =
      parse_declarators(source.substr(start, end - start), source.substr(0, at));
  if (all.empty() || declared_name(fmt::format("type {}", source.substr(at, end - at))) !=
                         words_of(source.substr(at, end - at)).front()) {
    return std::nullopt;  // It is the type of what is declared.
  }
  all.back().is_parameter = start > 0 && source[start - 1] == '(';
  return std::move(all.back());
}

const std::map<std::string, Layout, std::less<>>& built_in_types() {
  static const auto& types = *new auto([] {  // Still needed at exit.
    std::map<std::string, Layout, std::less<>> all{
        {"cuComplex", {8, 8}}, {"cuFloatComplex", {8, 8}}, {"cuDoubleComplex", {16, 16}}};
    using Sized = std::pair<std::string, std::uint64_t>;
    for (const auto& [name, size] : {Sized{"bool", 1},
                                     {"unsigned", 4},
                                     {"size_t", 8},
                                     {"half", 2},
                                     {"__half", 2},
                                     {"half2", 4},
                                     {"__half2", 4},
                                     {"__nv_bfloat16", 2},
                                     {"__nv_bfloat162", 4}}) {
      all[name] = {size, size};
    }
    for (const auto& [name, size] :
         {Sized{"char", 1}, {"short", 2}, {"int", 4}, {"long", 8}, {"float", 4}, {"double", 8}}) {
      for (const std::string sign : {"", "u"}) {
        all[sign + name] = all[fmt::format("{}int{}_t", sign, size * 8)] = {size, size};
        all[sign + name + "2"] = {size * 2, size * 2};
        all[sign + name + "3"] = {size * 3, size};
        all[sign + name + "4"] = {size * 4, std::min<std::uint64_t>(size * 4, 16)};
      }
    }
    return all;
  }());
  return types;
}

Layout layout_of(std::string_view type, int pointers, std::string_view source, int depth);

// The statements between a struct's braces, less its functions' bodies and its access labels.
std::vector<std::string> member_statements(std::string_view from_brace) {
  std::vector<std::string> statements(1);
  int depth = 0;
  for (const char c : from_brace) {
    depth += static_cast<int>(c == '{') - static_cast<int>(c == '}');
    std::string& statement = statements.back();
    if (depth == 0) {
      break;
    }
    if (depth == 1 && (c == ';' || (c == '}' && statement.find('(') != kNowhere))) {
      statements.emplace_back();
    } else if (c == ':' && has_any(statement, {"public", "private", "protected"})) {
      statement.clear();
    } else if (depth == 1 && c != '{' && c != '}') {
      statement += c;
    }
  }
  return statements;
}

bool may_pack_structs(std::string_view source) {
  const std::vector<std::string_view> words = words_of(source);
  const auto is_pragma = [](std::string_view one, std::string_view next) {
    return one == "pragma" && next == "pack";
  };
  return std::ranges::count(words, "__attribute__") != 0 ||
         std::ranges::adjacent_find(words, is_pragma) != words.end();
}

Layout struct_layout(std::string_view from_brace, std::string_view source, int depth) {
  if (may_pack_structs(source)) {
    return {};
  }
  Layout whole;
  for (const std::string& statement : member_statements(from_brace)) {
    if (has_any(statement,
                {"virtual", "union", "struct", "alignas", "__align__", "__attribute__"}) ||
        statement.find("(*") != kNowhere ||
        (statement.find('&') != kNowhere && statement.find('(') == kNowhere)) {
      return {};
    }
    if (trimmed(statement).empty() || statement.find('(') < statement.find('=') ||
        has_any(statement, {"static", "operator", "using", "typedef", "friend"})) {
      continue;
    }
    const std::vector<Declaration> members = parse_declarators(statement, source);
    for (const Declaration& member : members) {
      const Layout layout = layout_of(member.type, member.pointers, source, depth + 1);
      if (layout.size * member.elements() == 0) {
        return {};
      }
      whole.size = ptx::rounded_up(whole.size, layout.alignment) + layout.size * member.elements();
      whole.alignment = std::max(whole.alignment, layout.alignment);
    }
    if (members.empty()) {
      return {};
    }
  }
  return {ptx::rounded_up(whole.size, whole.alignment), whole.alignment};
}

// From the first place that names it, which is its definition unless a header has that.
Layout defined_layout(std::string_view name, std::string_view source, int depth) {
  const std::size_t at = find_word(source, name);
  if (at == kNowhere) {
    return {};
  }
  const std::string_view before = trimmed(source.substr(0, at));
  const std::string_view after = trimmed(source.substr(at + name.size()));
  if (after.starts_with('{') && (before.ends_with("struct") || before.ends_with("class"))) {
    return struct_layout(after, source, depth);
  }
  if (const std::size_t brace = before.rfind('{');
      before.ends_with('}') && trimmed(before.substr(0, brace)).ends_with("typedef struct")) {
    return struct_layout(before.substr(brace), source, depth);
  }
  std::string_view aliased = trimmed(before.substr(start_of_statement(before, before.size())));
  if (before.ends_with("using") || before.ends_with("define")) {
    aliased = after.substr(0, after.find_first_of(";\n"));
  } else if (!aliased.starts_with("typedef") || !after.starts_with(';')) {
    return {};
  }
  return layout_of(aliased, static_cast<int>(std::ranges::count(aliased, '*')), source, depth + 1);
}

Layout layout_of(std::string_view type, int pointers, std::string_view source, int depth) {
  if (pointers > 0) {
    return {sizeof(void*), sizeof(void*)};
  }
  std::vector<std::string_view> words = words_of(type);
  std::erase_if(words, [](auto word) { return word == "const" || word == "volatile"; });
  if (words.empty() || depth > kDeepestType || type.find_first_of("<[") != kNowhere) {
    return {};
  }
  // In `long int` and `short unsigned`, the last word is not the one that gives the size.
  const auto sized = std::ranges::find_if(
      words, [](std::string_view word) { return word == "long" || word == "short"; });
  const std::string_view name = sized == words.end() ? words.back() : *sized;
  const auto found = built_in_types().find(name);
  return found == built_in_types().end() ? defined_layout(name, source, depth) : found->second;
}

// "<a, b<c, d>>..." gives "a" and "b<c, d>".
std::vector<std::string> template_list(std::string_view from_angle) {
  int depth = 0;
  for (std::size_t at = 0; at < from_angle.size(); ++at) {
    depth += static_cast<int>(from_angle[at] == '<') - static_cast<int>(from_angle[at] == '>');
    if (depth == 0) {
      return at == 0 ? std::vector<std::string>{}
                     : split_arguments(fmt::format("({})", from_angle.substr(1, at - 1)));
    }
  }
  return {};
}

}  // namespace

bool Declaration::has(std::string_view specifier) const { return has_any(type, {specifier}); }

std::uint64_t Declaration::elements() const {
  std::uint64_t count = 1;
  for (const std::optional<std::int64_t>& length : lengths) {
    count *= std::max<std::int64_t>(length.value_or(0), 0);
  }
  return count;
}

std::vector<Declaration> declarations_of(std::string_view name, std::string_view source,
                                         std::size_t position) {
  std::vector<Declaration> all;
  for (std::size_t at = 0; (at = find_word(source, name, at)) != kNowhere; ++at) {
    if (std::optional<Declaration> declaration = declaration_at(source, at)) {
      all.insert(at < position ? all.begin() : all.end(), std::move(*declaration));
    }
  }
  return all;
}

std::string instantiated(std::string_view source, std::string_view instance) {
  std::string text(source);
  std::size_t header = kNowhere;
  for (std::size_t at = 0; (at = find_word(source, "template", at)) != kNowhere; ++at) {
    header = at;
  }
  if (header == kNowhere || instance.find('<') == kNowhere) {
    return text;
  }
  const std::vector<std::string> parameters =
      template_list(trimmed(source.substr(header + std::string_view("template").size())));
  const std::vector<std::string> arguments = template_list(instance.substr(instance.find('<')));
  for (std::size_t nth = 0; nth < parameters.size() && parameters.size() == arguments.size();
       ++nth) {
    const std::string name = declared_name(parameters[nth]);
    for (std::size_t at = header; (at = find_word(text, name, at)) != kNowhere;
         at += arguments[nth].size()) {
      text.replace(at, name.size(), arguments[nth]);
    }
  }
  return text;
}

std::uint64_t size_of(std::string_view type, int pointers, std::string_view source) {
  return layout_of(type, pointers, source, 0).size;
}

}  // namespace clinic::checks
