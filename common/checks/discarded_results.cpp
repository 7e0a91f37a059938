#include "checks/discarded_results.hpp"

#include <algorithm>

#include "checks/source_text.hpp"

namespace clinic::checks {
namespace {

// Whether a macro is defined as nothing but a call of a function.
bool stands_for_call(std::string_view macro, std::string_view function, std::string_view whole) {
  const std::size_t at = find_word(whole, macro);
  const std::string_view rest = whole.substr(at + macro.size());
  const std::string_view line = trimmed(rest.substr(0, rest.find('\n')));
  const std::string_view body = trimmed(line.substr(line.find(')') + 1));
  return trimmed(whole.substr(0, at)).ends_with("#define") && body.starts_with(function) &&
         body.find_first_of("=?") == kNowhere && (body.ends_with(')') || body.ends_with(';'));
}

// Whether the variable that a statement has just set is sure not to be read. `after` is the rest of
// the file. A jump, or a macro that may read the variable, leaves that in doubt.
bool is_never_read(std::string_view variable, bool is_new, std::string_view whole,
                   std::string_view after) {
  for (std::size_t at = 0; (at = find_word(whole, variable, at)) != kNowhere; ++at) {
    if (ends_in_directive(whole.substr(0, at))) {
      return false;
    }
  }
  const std::size_t next = find_word(after, variable);
  if (next == kNowhere) {
    return is_new;
  }
  const std::string_view between = trimmed(after.substr(0, next));
  const std::string_view use = after.substr(next + variable.size());
  const bool is_straight =
      between.find_first_of("{}#") == kNowhere &&
      std::ranges::none_of(words_of(between), [](std::string_view word) {
        return word == "else" || word == "break" || word == "continue" || word == "goto";
      });
  return is_straight && between.ends_with(';') && trimmed(use).starts_with('=') &&
         !trimmed(use).starts_with("==") && find_word(use, variable) > use.find(';');
}

}  // namespace

bool discards_result(const report::Location& location, std::string_view name) {
  const std::string_view rest = text_from(location);
  const std::size_t at = find_word_start(rest, name);
  const std::string_view whole = text_of(location.file);
  if (at == kNowhere || at > rest.find('\n')) {
    return std::ranges::any_of(words_of(line_text(location)), [&](std::string_view word) {
      return stands_for_call(word, name, whole) && discards_result(location, word);
    });
  }
  std::string_view before = trimmed(whole.substr(0, whole.size() - rest.size() + at));
  if (before.ends_with("::")) {
    before = trimmed(before.substr(0, before.size() - 2));
  }
  std::size_t close = rest.find('(', at);
  for (int depth = 0; close < rest.size(); ++close) {
    depth += static_cast<int>(rest[close] == '(') - static_cast<int>(rest[close] == ')');
    if (depth == 0) {
      break;
    }
  }
  const std::string_view after = close < rest.size() ? trimmed(rest.substr(close + 1)) : "";
  if (!after.starts_with(';')) {
    return false;
  }
  const std::string_view start = trimmed(before.substr(before.find_last_of(";{}") + 1));
  const std::vector<std::string_view> words = words_of(start);
  if (start.ends_with('=') && !words.empty() && start.find_first_of("(.>[*|&+!?") == kNowhere &&
      start.find('=') == start.size() - 1) {
    return is_never_read(words.back(), words.size() > 1 && words[0] != "else", whole, after);
  }
  return start.empty() || start.ends_with("else") || start.ends_with(')') ||
         ends_in_directive(start) || (start.ends_with(':') && start.find('?') == kNowhere);
}

}  // namespace clinic::checks
