#include "grader/patch.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <stdexcept>

#include "grader/process.hpp"
#include "report/text.hpp"

namespace clinic::grader {

Patch::Patch(const std::filesystem::path& solution, const std::filesystem::path& patch,
             Direction direction, std::string_view remedy)
    : solution_(report::split_lines(report::read_file(solution).value_or(""))) {
  const char solution_sign = direction == Direction::to_solution ? '+' : '-';
  for (const std::string& line : report::split_lines(report::read_file(patch).value_or(""))) {
    if (line.starts_with("@@")) {
      hunks_.push_back({std::strtoul(line.c_str() + (line.find(solution_sign) + 1), nullptr, 10)});
    } else if (!hunks_.empty() && (line.starts_with('-') || line.starts_with('+'))) {
      Hunk& hunk = hunks_.back();
      (line.front() == solution_sign ? hunk.in_solution : hunk.in_variant)
          .push_back(line.substr(1));
    }
  }

  bool fits = !hunks_.empty();
  std::size_t line = 0;
  for (Hunk& hunk : hunks_) {
    // A hunk's header gives its first line, from 1, or the line before it if it has none.
    if (!hunk.in_solution.empty()) --hunk.start;
    fits = fits && hunk.start >= line && hunk.start <= solution_.size();
    line = hunk.start;
    for (const std::string& expected : hunk.in_solution) {
      fits = fits && line < solution_.size() && solution_[line++] == expected;
    }
  }
  if (!fits) {
    throw std::runtime_error(
        fmt::format("{} is missing or does not fit the solution; {}", patch.string(), remedy));
  }
}

std::string Patch::variant(std::optional<int> only) const {
  std::string text;
  std::size_t line = 0;
  const auto copy_until = [&](std::size_t end) {
    for (; line < end; ++line) text += solution_[line] + '\n';
  };
  int number = 0;
  for (const Hunk& hunk : hunks_) {
    if (++number; only && number != *only) continue;
    copy_until(hunk.start);
    for (const std::string& changed : hunk.in_variant) text += changed + '\n';
    line += hunk.in_solution.size();
  }
  copy_until(solution_.size());
  return text;
}

std::string diff(const std::filesystem::path& from, const std::filesystem::path& to,
                 std::vector<std::string> options) {
  options.insert(options.begin(), "diff");
  options.insert(options.end(), {from, to});
  const ProcessResult result = run_process({.arguments = std::move(options)});
  if (result.ending != Ending::exited || result.code > 1) throw std::runtime_error(result.output);
  return result.output;
}

}  // namespace clinic::grader
