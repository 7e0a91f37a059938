#include "grader/traffic.hpp"

#include <fmt/format.h>

namespace clinic::grader {
namespace {

// With an output as large as the input, one more pass makes 1.5. Blocks may use the rest, and a
// fixed allowance that matters only at tiny sizes, to tell each other their sums.
constexpr double kMostTraffic = 1.4;
constexpr double kBookkeepingBytes = 4096;

}  // namespace

std::optional<report::Finding> extra_passes(const TrialData& data,
                                            const std::vector<report::KernelCounters>& kernels) {
  const auto needed = static_cast<double>(data.input_bytes() + data.output_bytes());
  double results = 0;
  for (const problems::Expected& output : data.expected) {
    results += static_cast<double>(output.blank.cells());
  }

  double moved = 0;
  std::vector<std::string> notes;
  for (const report::KernelCounters& kernel : kernels) {
    moved += static_cast<double>(kernel.bytes_read + kernel.bytes_written);
    notes.push_back(fmt::format("`{}` reads {} bytes and writes {}", kernel.name, kernel.bytes_read,
                                kernel.bytes_written));
  }
  if (moved <= kMostTraffic * needed + kBookkeepingBytes) return std::nullopt;
  return report::Finding{
      .kind = report::Kind::extra_passes,
      .message = fmt::format(
          "the kernels move {:.1f} bytes of global memory for each result, where {:.1f} would do",
          moved / results, needed / results),
      .notes = std::move(notes),
      .help =
          "read each input once, keep it in registers or shared memory, and write only the "
          "finished result"};
}

}  // namespace clinic::grader
