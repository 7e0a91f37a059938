#include "report/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <fstream>
#include <numeric>
#include <utility>

namespace clinic::report {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

// The length in bytes of the first character, or 0 if a terminal should not be given it.
std::size_t harmless_length(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return lead >= 0x20 && lead != 0x7F ? 1 : 0;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > text.size()) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (const char byte : text.substr(1, length - 1)) {
    if (!continues_character(byte)) return 0;
    code = code << 6U | (static_cast<unsigned char>(byte) & 0x3FU);
  }
  constexpr std::array kLeastCodes{0xA0U, 0x800U, 0x10000U};  // By length, from 2.
  const bool is_character = code >= kLeastCodes.at(length - 2) && code <= 0x10FFFF &&
                            (code < 0xD800 || code > 0xDFFF) && (code & 0xFFFEU) != 0xFFFE;
  const bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
  return is_character && !reorders ? length : 0;
}

// Where the character after the first `count` starts.
std::size_t offset_after(std::string_view text, std::size_t count) {
  for (std::size_t offset = 0; offset < text.size(); ++offset) {
    if (!continues_character(text[offset]) && count-- == 0) return offset;
  }
  return text.size();
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (c == to[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> read_file(const std::filesystem::path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);  // Fails for a folder or a pipe.
  if (error) return std::nullopt;
  std::string content(size, '\0');
  std::ifstream file(path, std::ios::binary);
  if (!file.read(content.data(), static_cast<std::streamsize>(size))) return std::nullopt;
  return content;
}

std::vector<std::string> split_lines(std::string_view text) {
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  std::vector<std::string> lines;
  while (!text.empty()) {
    std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(line.size() + 1, text.size()));
    if (line.ends_with('\r')) line.remove_suffix(1);
    lines.emplace_back(line);
  }
  return lines;
}

std::string plain_lines(std::string_view text) {
  std::string result;
  for (const std::string& line : split_lines(text)) result += line + '\n';
  return result;
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = harmless_length(text);
    if (length > 0) {
      result += text.substr(0, length);
    } else if (text.front() == '\t') {
      result += "  ";
    } else {
      result += fmt::format("\\x{:02x}", static_cast<unsigned char>(text.front()));
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::string quantity(std::size_t count, std::string_view one, std::string_view several) {
  return fmt::format("{} {}", count, count == 1 ? one : several);
}

std::size_t width(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::ranges::count_if(text, continues_character));
}

std::vector<std::string> wrap(std::string_view text, std::size_t columns) {
  std::vector<std::string> lines;
  for (std::size_t end = 0; (end = offset_after(text, columns)) < text.size();) {
    const std::size_t space = text.rfind(' ', end);
    if (space != std::string_view::npos && space > text.find_first_not_of(' ')) end = space;
    lines.emplace_back(text.substr(0, end));
    text.remove_prefix(std::min(text.find_first_not_of(' ', end), text.size()));
  }
  if (!text.empty() || lines.empty()) lines.emplace_back(text);
  return lines;
}

std::optional<std::string> did_you_mean(std::string_view typed,
                                        const std::vector<std::string>& names) {
  std::vector<std::string> nearest;
  std::size_t least = std::max<std::size_t>(2, typed.size() / 4);
  for (const std::string& name : names) {
    const bool is_part = typed.size() >= 3 && name.find(typed) != std::string::npos;
    const std::size_t distance = is_part ? 0 : edit_distance(typed, name);
    if (distance > least || distance >= typed.size()) continue;
    if (std::exchange(least, distance) > distance) nearest.clear();
    nearest.push_back(name);
  }
  if (nearest.empty()) return std::nullopt;
  return fmt::format("did you mean {}?", fmt::join(nearest, " or "));
}

}  // namespace clinic::report
