#include "report/html.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "html_assets.hpp"
#include "report/text.hpp"

namespace clinic::report {

std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char c : text) {
    const bool special = std::string_view("<>&\"").find(c) != std::string_view::npos;
    escaped += special ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return escaped;
}

std::string as_text(std::string_view line) { return escape_markup(printable(line)); }

std::string as_prose(std::string_view message) {
  std::string html;
  auto ticks = std::ranges::count(message, '`') / 2 * 2;
  for (const char c : as_text(message)) {
    if (c == '`' && ticks > 0) {
      html += ticks-- % 2 == 0 ? "<code>" : "</code>";
    } else {
      html += c;
    }
  }
  return html;
}

std::string page_head(std::string_view title, std::string_view style, Scripts scripts) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'{}">
<title>{}</title>
<style>{}{}</style>
)",
                     scripts == Scripts::its_own ? "; script-src 'unsafe-inline'" : "",
                     as_text(title), kBaseStyle, style);
}

}  // namespace clinic::report
