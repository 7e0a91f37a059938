// Assertions about text, and small edits to it.
#pragma once

#include <doctest/doctest.h>

#include <string>
#include <string_view>

// doctest builds a failure's message under a lock, so the text, whose making may assert, is made
// first.
#define CHECK_SEARCH(text, part, comparison)                                                 \
  do {                                                                                       \
    const auto whole_text = std::string(text);                                               \
    const auto sought_part = std::string(part);                                              \
    CHECK_MESSAGE(whole_text.find(sought_part) comparison std::string::npos, "looked for `", \
                  sought_part, "` in:\n", whole_text);                                       \
  } while (false)
#define CHECK_MENTIONS(text, part) CHECK_SEARCH(text, part, !=)
#define CHECK_OMITS(text, part) CHECK_SEARCH(text, part, ==)

namespace clinic::testing {

// Replaces every `from`, of which there must be at least one.
inline std::string replaced(std::string text, std::string_view from, std::string_view to) {
  REQUIRE(text.find(from) != std::string::npos);
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

}  // namespace clinic::testing
