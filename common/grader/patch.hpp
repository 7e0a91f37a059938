// A variant of a solution, kept as the output of `diff -U0` between the two.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace clinic::grader {

class Patch {
 public:
  enum class Direction : std::uint8_t { to_solution, from_solution };

  // Throws std::runtime_error, ending in `remedy`, if the patch is missing or does not fit.
  Patch(const std::filesystem::path& solution, const std::filesystem::path& patch,
        Direction direction, std::string_view remedy);

  [[nodiscard]] int hunks() const { return static_cast<int>(hunks_.size()); }
  // The variant's text; or the solution's, changed by `only` that hunk, counted from 1.
  [[nodiscard]] std::string variant(std::optional<int> only = std::nullopt) const;

 private:
  struct Hunk {
    std::size_t start = 0;  // In the solution's lines, from 0.
    std::vector<std::string> in_solution;
    std::vector<std::string> in_variant;
  };

  std::vector<std::string> solution_;
  std::vector<Hunk> hunks_;
};

// What the `diff` program prints with these options: nothing, if the files are the same.
std::string diff(const std::filesystem::path& from, const std::filesystem::path& to,
                 std::vector<std::string> options);

}  // namespace clinic::grader
