#include "grader/classroom/reports/csv_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "report/text.hpp"

namespace clinic::classroom {
namespace {

char csv_separator(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of("\r\n"), text.size()));
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  return *std::ranges::max_element(std::string_view(",;\t"), {},
                                   [line](char c) { return std::ranges::count(line, c); });
}

// Leaves `at` on the separator or line end that follows the cell.
CsvCell read_csv_cell(std::string_view text, char separator, std::size_t& at, std::size_t& line) {
  CsvCell cell{.start = at};
  const std::size_t first_line = line;
  at = std::min(text.find_first_not_of(' ', at), text.size());
  bool quoted = text.substr(at).starts_with('"');
  for (at += quoted ? 1 : 0; at < text.size(); ++at) {
    const char c = text[at];
    if (!quoted && (c == separator || c == '\r' || c == '\n')) break;
    if (c == '\n') ++line;
    if (quoted && c == '"' && !text.substr(at).starts_with("\"\"")) {
      quoted = false;
      continue;
    }
    if (quoted && c == '"') ++at;
    cell.text += c;
  }
  if (quoted)
    throw std::runtime_error(fmt::format("a quote on line {} is never closed", first_line));
  cell.size = at - cell.start;
  cell.text.erase(cell.text.find_last_not_of(' ') + 1);
  cell.text.erase(0, cell.text.find_first_not_of(' '));
  return cell;
}

}  // namespace

std::vector<CsvRow> read_csv(std::string_view text) {
  std::size_t at = text.starts_with(report::kByteOrderMark) ? report::kByteOrderMark.size() : 0;
  const char separator = csv_separator(text.substr(at));
  std::vector<CsvRow> rows;
  for (std::size_t line = 1; at < text.size(); ++line) {
    CsvRow row{.line = line};
    do {
      row.cells.push_back(read_csv_cell(text, separator, at, line));
    } while (at < text.size() && text[at++] == separator);
    if (text.substr(at - 1).starts_with("\r\n")) ++at;
    if (std::ranges::any_of(row.cells, [](const CsvCell& cell) { return !cell.text.empty(); })) {
      rows.push_back(std::move(row));
    }
  }
  return rows;
}

}  // namespace clinic::classroom
