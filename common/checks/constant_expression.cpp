#include "checks/constant_expression.hpp"

#include <algorithm>
#include <charconv>

#include "checks/words.hpp"

namespace clinic::checks {
namespace {

using Value = std::optional<std::int64_t>;

constexpr int kMaxDepth = 8;
constexpr std::int64_t kLargest = 1 << 30;

// The text after the last `#define NAME` or `NAME =`.
std::string_view definition(std::string_view name, std::string_view source) {
  for (std::size_t at = source.size();
       at > 0 && (at = source.rfind(name, at - 1)) != std::string_view::npos;) {
    const std::string_view after = source.substr(at + name.size());
    if (at == 0 || is_word_character(source[at - 1]) || after.empty() ||
        is_word_character(after[0])) {
      continue;
    }
    if (trimmed(source.substr(0, at)).ends_with("define")) {
      return after.substr(0, after.find('\n'));
    }
    if (const std::string_view rest = trimmed(after);
        rest.starts_with('=') && !rest.starts_with("==")) {
      return rest.substr(1, rest.find_first_of(";,") - 1);
    }
  }
  return {};
}

// Where the last of `signs` is that no parentheses enclose.
std::size_t last_outside_parentheses(std::string_view text, std::string_view signs) {
  int depth = 0;
  for (std::size_t at = text.size(); at-- > 0;) {
    depth += static_cast<int>(text[at] == ')') - static_cast<int>(text[at] == '(');
    if (depth == 0 && signs.find(text[at]) != std::string_view::npos) {
      return at;
    }
  }
  return std::string_view::npos;
}

Value combined(char sign, std::int64_t a, std::int64_t b) {
  if (sign == '/') {
    return b == 0 ? Value{} : a / b;
  }
  const std::int64_t result = sign == '*' ? a * b : a + (sign == '+' ? b : -b);
  return std::abs(result) > kLargest ? Value{} : result;
}

Value value_of(std::string_view text, std::string_view source, int depth) {
  text = trimmed(text);
  if (text.empty() || depth > kMaxDepth) {
    return {};
  }
  for (const std::string_view signs : {"+-", "*/"}) {
    if (const std::size_t at = last_outside_parentheses(text, signs);
        at != std::string_view::npos) {
      const Value a = value_of(text.substr(0, at), source, depth);
      const Value b = value_of(text.substr(at + 1), source, depth);
      return a && b ? combined(text[at], *a, *b) : Value{};
    }
  }
  if (text.starts_with('(') && text.ends_with(')')) {
    return value_of(text.substr(1, text.size() - 2), source, depth);
  }
  if (!std::ranges::all_of(text, is_word_character)) {
    return {};
  }
  int number = 0;
  if (std::from_chars(text.begin(), text.end(), number).ec == std::errc{}) {
    return number;
  }
  return value_of(definition(text, source), source, depth + 1);
}

}  // namespace

Value evaluate(std::string_view expression, std::string_view source) {
  return value_of(expression, source, 0);
}

}  // namespace clinic::checks
