#include "grader/failing_calls.hpp"

#include <algorithm>
#include <cctype>
#include <csignal>
#include <set>

#include "grader/ending.hpp"
#include "grader/exchange.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

// Calls in a loop can be many. Those at each end stand for the rest.
constexpr std::uint64_t kCallsAtEachEnd = 24;

// Each line's letters alone, so that a wrong result printed in the usual words is no message.
std::set<std::string> wordings(const std::string& output) {
  std::set<std::string> lines{""};
  for (std::string line : report::split_lines(output)) {
    std::erase_if(line,
                  [](unsigned char letter) { return letter < 128 && std::isalpha(letter) == 0; });
    lines.insert(line);
  }
  return lines;
}

bool says_something_new(const std::string& output, const std::string& usual) {
  return !std::ranges::includes(wordings(usual), wordings(output));
}

}  // namespace

std::vector<Trial> plan_failing_calls(const Trial& trial, const Outcome& ordinary) {
  std::vector<Trial> trials;
  // The last first: an earlier failure may go unnoticed only because a later call is not checked.
  for (std::uint64_t call = ordinary.ways_to_fail; call > 0; --call) {
    if (ordinary.ways_to_fail - call >= kCallsAtEachEnd) call = std::min(call, kCallsAtEachEnd);
    trials.push_back(trial);
    trials.back().failing_call = call;
    trials.back().usual_output = ordinary.printed;
  }
  return trials;
}

Outcome judge_failing_call(const Trial& trial, const report::RunRecord& record,
                           const ProcessResult& process, const std::filesystem::path& folder) {
  const auto failure =
      std::ranges::find(record.findings, report::Kind::unchecked_error, &report::Finding::kind);
  if (failure == record.findings.end())
    return {.complete = true};  // It made fewer calls this time.

  // An uncaught exception and a failed `assert` both end in abort.
  const bool aborted = process.ending == Ending::signalled && process.code == SIGABRT;
  const bool crashed = !aborted && abnormal_ending(process, {}).has_value();
  if (aborted || (!crashed && process.code != 0)) return {.complete = true};
  if (!crashed && take_delivery(trial, folder, process).findings.empty()) return {.complete = true};

  std::string printed = process.output.substr(0, kShownOutput);
  const std::size_t last_work = printed.rfind(report::kCarriedOnMark);
  const bool worked_on = last_work != std::string::npos;
  const bool spoke = says_something_new(printed, trial.usual_output);
  const bool spoke_then_worked =
      worked_on &&
      says_something_new(printed.substr(0, printed.rfind('\n', last_work) + 1), trial.usual_output);
  if (!crashed && spoke && !spoke_then_worked) return {.complete = true};

  report::Finding finding = *failure;
  finding.help =
      "test what each call returns, and cudaGetLastError() after a launch; if it is not "
      "cudaSuccess, print a message and stop. CUDA_CHECK(call) and CUDA_CHECK_LAUNCH(), from "
      "clinic.cuh, do that";
  if (crashed) {
    finding.message += ", the program carries on until it crashes";
  } else if (spoke) {
    finding.message += ", the program prints a message but carries on as if all were well";
    finding.help = "after the message, return or call exit(EXIT_FAILURE)";
  } else if (worked_on) {
    finding.message += ", the program carries on as if there were a result";
  } else {
    finding.message += ", the program says nothing, so its caller believes there is a result";
  }
  std::erase(printed, report::kCarriedOnMark);
  return {.findings = {std::move(finding)}, .printed = printed, .complete = true};
}

}  // namespace clinic::grader
