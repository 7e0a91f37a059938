// Takes a piece of C++ text apart: words, arguments and names.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clinic::checks {

inline constexpr std::size_t kNowhere = std::string_view::npos;

bool is_word_character(char c);
std::string_view trimmed(std::string_view text);

// Where a word next starts with `name`.
std::size_t find_word_start(std::string_view text, std::string_view name, std::size_t from = 0);
std::size_t find_word(std::string_view text, std::string_view word, std::size_t from = 0);
// Whether the text's last line belongs to a preprocessor directive.
bool ends_in_directive(std::string_view text);

// "(a, f(b, c))..." gives "a" and "f(b, c)".
std::vector<std::string> split_arguments(std::string_view from_parenthesis);

// An argument without its casts and outer parentheses: "(void**)&d_a" gives "&d_a".
std::string_view without_casts(std::string_view argument);
// The variable in an argument: "(void**)&rows[i]" gives "rows[i]", and "x.data() + 1" gives "x".
std::string variable_in(std::string_view argument);
// The name that a parameter declares: "const float a[][8]" gives "a".
std::string declared_name(std::string_view parameter);
std::vector<std::string_view> words_of(std::string_view text);

}  // namespace clinic::checks
