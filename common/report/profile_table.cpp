#include "report/profile_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/text.hpp"

namespace clinic::report {
namespace {

constexpr const char* kTableHead =
    "                     ------ global memory ------  -- shared memory --\n"
    " line  instructions  requests  sectors  (fewest)  requests  conflicts  divergent\n";
constexpr const char* kTableKey =
    "Instructions and requests are counted by the warp. Sectors (of 32 bytes) and\n"
    "conflicts (extra passes) are for each request. docs/run.md has more.\n";

// At most seven characters.
std::string abbreviated(std::uint64_t count) {
  if (count < 10'000'000) return std::to_string(count);
  auto value = static_cast<double>(count) / 1e6;
  const char* unit = "MGTPE";
  for (; value >= 1000; ++unit) value /= 1000;
  return fmt::format("{:.1f}{}", value, *unit);
}

double each(std::uint64_t total, std::uint64_t count) {
  return static_cast<double>(total) / static_cast<double>(count);
}

std::string cut_to(std::size_t columns, const std::string& text) {
  return width(text) <= columns ? text : wrap(text, columns - 4).front() + " ...";
}

std::string totals_of(const KernelCounters& kernel) {
  std::string text = fmt::format(
      "  {}, {}, {} threads, {} warp instructions\n  global memory: {} bytes read, {} written\n",
      quantity(kernel.launches, "launch", "launches"), quantity(kernel.blocks, "block", "blocks"),
      abbreviated(kernel.threads), abbreviated(kernel.instructions), abbreviated(kernel.bytes_read),
      abbreviated(kernel.bytes_written));
  if (kernel.results > 0) {
    text += fmt::format("  results: {}, with {:.1f} bytes read for each\n",
                        abbreviated(kernel.results), each(kernel.bytes_read, kernel.results));
  }
  if (kernel.silent_blocks > 0) {
    text +=
        fmt::format("  blocks that write nothing: {} of {}\n", kernel.silent_blocks, kernel.blocks);
  }
  return text;
}

std::string figures_of(const LineCounters& line) {
  std::string row = fmt::format("{:>19}", abbreviated(line.instructions));
  if (line.global_requests > 0) {
    row += fmt::format("{:>10}{:>9.1f}{:>10}", abbreviated(line.global_requests),
                       each(line.global_sectors, line.global_requests),
                       fmt::format("({:.1f})", each(line.ideal_sectors, line.global_requests)));
  }
  if (line.shared_requests > 0) {
    row = fmt::format("{:<48}{:>10}{:>11.1f}", row, abbreviated(line.shared_requests),
                      each(line.bank_conflicts, line.shared_requests));
  }
  if (line.divergent_branches > 0) {
    row = fmt::format("{:<69}{:>10.1f}%", row, 100 * each(line.divergent_branches, line.branches));
  }
  return row + '\n';
}

std::string lines_of(const KernelCounters& kernel, const Terminal& terminal) {
  constexpr std::uint64_t kBusyLineDivisor = 10;
  std::string text;
  std::string file;
  std::vector<std::string> source;
  for (const LineCounters& line : kernel.lines) {
    if (line.global_requests + line.shared_requests + line.divergent_branches == 0 &&
        line.instructions * kBusyLineDivisor < kernel.instructions) {
      continue;
    }
    if (text.empty() || line.file != file) {
      file = line.file;
      source = split_lines(read_file(file).value_or(""));
      text += fmt::format(" --> {}\n{}", terminal.shorten(file), text.empty() ? kTableHead : "");
    }
    const auto index = static_cast<std::size_t>(line.line) - 1;
    std::string code = index < source.size() ? printable(source[index]) : "";
    code.erase(0, code.find_first_not_of(' '));
    text += fmt::format("{:>5}  {}\n", line.line, cut_to(Terminal::kColumns - 7, code));
    text += figures_of(line);
  }
  return text;
}

}  // namespace

std::string profile_tables(const std::vector<KernelCounters>& kernels, const Terminal& terminal) {
  std::string text;
  for (const KernelCounters& kernel : kernels) {
    const bool has_namesake = std::ranges::count(kernels, kernel.name, &KernelCounters::name) > 1;
    text += cut_to(Terminal::kColumns,
                   "kernel " + printable(has_namesake ? kernel.signature : kernel.name));
    text += '\n' + totals_of(kernel) + lines_of(kernel, terminal) + '\n';
  }
  return text.empty() ? text : text + kTableKey + '\n';
}

}  // namespace clinic::report
