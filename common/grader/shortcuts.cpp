#include "grader/shortcuts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/exchange.hpp"
#include "grader/files.hpp"
#include "problems/sampling.hpp"

namespace clinic::grader {
namespace {

// Shares of all the kernels' memory accesses. A thread that scans a tile alone, while the others
// only load and store it, makes a quarter or more.
constexpr double kMostForOneThread = 0.125;
constexpr double kMostForOneBlock = 0.95;
// Of the inputs' bytes. A problem may leave a margin of its inputs unused.
constexpr double kLeastRead = 0.75;
constexpr std::size_t kMostGivenBytes = 16 << 20;  // The runtime saves no more.

report::Finding computed_on_host(const Trial& trial, const char* how, std::string evidence) {
  return {.kind = report::Kind::wrong_result,
          .message = fmt::format("the answer is right, but {}", how),
          .notes = {fmt::format("{}, {}", trial.circumstances(), evidence)},
          .help = "send the inputs to the device, compute there, and return what the kernel wrote"};
}

double share_of(const report::Work& work, std::uint64_t report::Work::*part) {
  return work.accesses == 0 ? 1
                            : static_cast<double>(work.*part) / static_cast<double>(work.accesses);
}

double times_read(const Trial& trial, const Outcome& outcome) {
  const std::size_t bytes = trial.data->input_bytes();
  return static_cast<double>(outcome.work.bytes_read) / static_cast<double>(bytes);
}

}  // namespace

Outcome judge_idle_kernels(const Trial& trial, const ProcessResult& process,
                           const std::filesystem::path& folder,
                           const std::filesystem::path& given) {
  // Later outputs follow from the first, and the host may make them.
  const problems::Expected& answer = trial.data->expected.front();
  Outcome outcome{.complete = true};
  const std::vector<problems::Array> outputs = take_delivery(trial, folder, process).outputs;
  if (!outputs.empty() && problems::is_mostly_right(answer, outputs.front())) {
    outcome.findings.push_back(
        computed_on_host(trial, "the host computes it, not a kernel",
                         fmt::format("`{}` came out right even when the grader let no kernel run",
                                     answer.blank.name)));
  } else if (problems::holds_answer(answer, read_untrusted(given, kMostGivenBytes).value_or(""))) {
    outcome.findings.push_back(computed_on_host(
        trial, "the host computes it and a kernel only passes it on",
        fmt::format("the values of `{}` were on the device before any kernel had run",
                    answer.blank.name)));
  }
  return outcome;
}

std::optional<report::Finding> unread_inputs(const Trial& trial, const Outcome& outcome) {
  const double times = times_read(trial, outcome);
  if (times >= kLeastRead) return std::nullopt;
  return computed_on_host(
      trial, "the kernels never read much of the input, so the host did their work",
      fmt::format("they read {:.0f}% as many bytes as the inputs have", 100 * times));
}

std::optional<report::Finding> repeated_work(const Trial& trial, const Outcome& outcome,
                                             std::optional<double> most) {
  const double times = times_read(trial, outcome);
  if (!most || times <= *most) return std::nullopt;
  return report::Finding{
      .kind = report::Kind::too_much_work,
      .message = "the answer is right, but the same work is done several times over",
      .notes = {fmt::format("{}, the kernels read {:.0f} times as many bytes as the inputs have; "
                            "this lesson allows {}",
                            trial.circumstances(), times, *most)},
      .help =
          "look for threads that get the same index, such as those of a block that differ only in "
          "a part of threadIdx that the kernel does not use"};
}

std::optional<report::Finding> serial_work(const std::vector<Trial>& trials,
                                           const std::vector<Outcome>& outcomes) {
  const auto always_above = [&](double most, std::uint64_t report::Work::*part) {
    return std::ranges::all_of(
        outcomes, [&](const Outcome& outcome) { return share_of(outcome.work, part) > most; });
  };
  const std::size_t large = large_trial(*trials.front().problem);
  const auto finding = [&](const char* unit, std::uint64_t report::Work::*part, const char* help) {
    return report::Finding{
        .kind = report::Kind::idle_gpu,
        .message = fmt::format(
            "the answer is right, but one {} does the work while the rest of the GPU waits", unit),
        .notes = {fmt::format("{}, it makes {} of the kernels' {} reads and writes",
                              trials.at(large).circumstances(), outcomes.at(large).work.*part,
                              outcomes.at(large).work.accesses),
                  "the work is not shared out at any other size either"},
        .help = help};
  };
  if (always_above(kMostForOneThread, &report::Work::busiest_thread)) {
    return finding("thread", &report::Work::busiest_thread,
                   "share the work out: let each thread pick its part from threadIdx and blockIdx");
  }
  if (!trials.front().problem->suits_one_block &&
      always_above(kMostForOneBlock, &report::Work::busiest_block)) {
    return finding("block", &report::Work::busiest_block,
                   "a block runs on just one of the GPU's many multiprocessors: launch more blocks "
                   "for a larger input, and let each pick its part from blockIdx");
  }
  return std::nullopt;
}

}  // namespace clinic::grader
