// Users' text inside HTML and SVG, and the start of a page.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace clinic::report {

// Fit for an element's content or a quoted attribute.
std::string escape_markup(std::string_view text);

// The same for one line of any bytes, made printable first. XML takes it too.
std::string as_text(std::string_view line);
// As that, and what the message has between backticks becomes code.
std::string as_prose(std::string_view message);

enum class Scripts : std::uint8_t { none, its_own };

// A page up to its body. It may load nothing. `style` follows the colours and the type that all our
// pages have.
std::string page_head(std::string_view title, std::string_view style, Scripts scripts);

}  // namespace clinic::report
