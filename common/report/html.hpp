// Users' text inside HTML and SVG.
#pragma once

#include <string>
#include <string_view>

namespace clinic::report {

// Fit for an element's content or a quoted attribute.
std::string escape_markup(std::string_view text);

// The same for one line of any bytes, made printable first. XML takes it too.
std::string as_text(std::string_view line);
// As that, and what the message has between backticks becomes code.
std::string as_prose(std::string_view message);

// The colours and the type that all our pages have.
std::string_view base_style();

}  // namespace clinic::report
