#include "checks/words.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace clinic::checks {

bool is_word_character(char c) {
  return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view kBlanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(kBlanks), text.size()));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

std::size_t find_word_start(std::string_view text, std::string_view name, std::size_t from) {
  std::size_t at = text.find(name, from);
  while (at != kNowhere && at > 0 && is_word_character(text[at - 1])) {
    at = text.find(name, at + 1);
  }
  return at;
}

std::size_t find_word(std::string_view text, std::string_view word, std::size_t from) {
  std::size_t at = word.empty() ? kNowhere : find_word_start(text, word, from);
  while (at != kNowhere && at + word.size() < text.size() &&
         is_word_character(text[at + word.size()])) {
    at = find_word_start(text, word, at + 1);
  }
  return at;
}

bool ends_in_directive(std::string_view text) {
  const std::size_t start = text.rfind('\n') + 1;
  const std::string_view earlier = text.substr(0, start);
  return trimmed(text.substr(start)).starts_with('#') || earlier.ends_with("\\\n") ||
         earlier.ends_with("\\\r\n");
}

std::vector<std::string> split_arguments(std::string_view from_parenthesis) {
  std::vector<std::string> arguments;
  int depth = 0;
  int angles = 0;
  std::size_t start = 1;
  for (std::size_t at = 0; at < from_parenthesis.size(); ++at) {
    const char c = from_parenthesis[at];
    depth += static_cast<int>(c == '(' || c == '[' || c == '{');
    depth -= static_cast<int>(c == ')' || c == ']' || c == '}');
    if (c == '<' && at > 0 && is_word_character(from_parenthesis[at - 1]) &&
        !from_parenthesis.substr(at).starts_with("<<")) {
      ++angles;
    }
    angles -= static_cast<int>(c == '>' && angles > 0);
    if (depth == 0 || (c == ',' && depth == 1 && angles == 0)) {
      arguments.emplace_back(trimmed(from_parenthesis.substr(start, at - start)));
      start = at + 1;
    }
    if (depth == 0) {
      return arguments;
    }
  }
  return {};
}

std::string_view without_casts(std::string_view argument) {
  for (std::size_t before = 0; before != argument.size();) {
    before = argument.size();
    const std::size_t close = argument.find(')');
    if (argument.starts_with('(') && close != kNowhere &&
        trimmed(argument.substr(0, close)).ends_with('*')) {
      argument.remove_prefix(close + 1);
    } else if (argument.starts_with('(')) {
      argument.remove_prefix(1);
    } else if (const std::size_t cast = argument.find("_cast<"); cast != kNowhere) {
      argument.remove_prefix(std::min(argument.find('(', cast), argument.size()));
    }
    argument = trimmed(argument);
  }
  return argument;
}

std::string variable_in(std::string_view argument) {
  argument = without_casts(argument);
  if (argument.starts_with('&')) {
    argument = without_casts(argument.substr(1));
  }
  std::size_t end = 0;
  for (int depth = 0; end < argument.size(); ++end) {
    const char c = argument[end];
    if (argument.substr(end).starts_with("->")) {
      ++end;
    } else if (c == '[' || depth > 0) {
      depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
    } else if (!is_word_character(c) && c != '.') {
      break;
    }
  }
  std::string_view name = argument.substr(0, end);
  if (argument.substr(end).starts_with('(')) {  // `values.data()` names `values`; `f(x)` nothing.
    name = name.substr(0, name.rfind('.') == kNowhere ? 0 : name.rfind('.'));
  }
  return std::string(name);
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (const auto* at = text.begin();
       (at = std::find_if(at, text.end(), is_word_character)) != text.end();) {
    const auto* end = std::find_if_not(at, text.end(), is_word_character);
    words.emplace_back(std::exchange(at, end), end);
  }
  return words;
}

std::string declared_name(std::string_view parameter) {
  const auto words = words_of(parameter.substr(0, parameter.find_first_of("[=")));
  return words.size() < 2 ? "" : std::string(words.back());
}

}  // namespace clinic::checks
