// Reading CSV so that one cell can be replaced and every other byte kept.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clinic::classroom {

struct CsvCell {
  std::string text;       // Without its quotes, or the spaces around it.
  std::size_t start = 0;  // Where it is in the file, with them.
  std::size_t size = 0;
};

struct CsvRow {
  std::size_t line = 0;  // From 1.
  std::vector<CsvCell> cells;
};

// The rows that hold anything. The separator is the first line's commonest of comma, semicolon and
// tab. Throws if a quote is never closed.
std::vector<CsvRow> read_csv(std::string_view text);

}  // namespace clinic::classroom
