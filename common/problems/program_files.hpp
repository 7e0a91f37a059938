// The text files of a problem that is a whole program: one holds the shape, and each array has
// a file of its own name.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problems/problem.hpp"
#include "report/finding.hpp"

namespace clinic::problems {

inline constexpr const char* kSizesFile = "SZ.dat";

struct InputFiles {
  std::map<std::string, std::string> content;  // By file name.
  std::string description;                     // "AW.dat is one number short"; empty if plain.
  std::string culprit;                         // The file that must be refused; empty if none.
};

// A row a line, with single spaces.
InputFiles plain_files(const Shape& shape, const std::vector<Array>& inputs);

// The same numbers as people really save them, then each file missing, short, overlong and
// non-numeric in turn.
std::vector<InputFiles> awkward_files(const InputFiles& plain);

// Fills `output` from the text of its file. A stray token or a wrong count is a `wrong-result`.
std::optional<report::Finding> parse_output(std::string_view text, Array& output);

}  // namespace clinic::problems
