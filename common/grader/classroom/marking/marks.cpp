#include "grader/classroom/marking/marks.hpp"

#include <algorithm>
#include <cmath>

namespace clinic::classroom {
namespace {

// Of the inputs' bytes. A kernel with a wrong answer may well overlook some of them.
constexpr double kLeastShareRead = 0.5;

bool kernels_work(const report::Verdict& verdict, const Stakes& stakes) {
  double read = 0;
  double written = 0;
  for (const report::KernelCounters& kernel : verdict.counters) {
    read += static_cast<double>(kernel.bytes_read);
    written += static_cast<double>(kernel.bytes_written);
  }
  return written > 0 && read >= kLeastShareRead * static_cast<double>(stakes.input_bytes);
}

// Why passing this stage proves nothing: code that does nothing has no faults. Empty if it does.
std::string why_hollow(report::Stage stage, const report::Verdict& verdict, const Stakes& stakes) {
  using report::Stage;
  if (verdict.failed_stage() > Stage::result) return "";
  if (verdict.counters.empty()) return "no kernel ran, so the stages that passed earn nothing";
  if ((stage == Stage::memory || stage == Stage::sync) && !kernels_work(verdict, stakes)) {
    return "the kernels write nothing or read less than half of the input, so the memory and sync "
           "stages earn nothing";
  }
  return "";
}

}  // namespace

Mark mark_verdict(const report::Verdict& verdict, const Stakes& stakes) {
  const auto is_error = [](const report::Finding& finding) {
    return finding.severity == report::Severity::error;
  };
  if (!verdict.judged) {
    const auto cause = std::ranges::find_if(verdict.findings, is_error);
    return {.state = State::not_graded,
            .reason = "the simulator cannot judge this file" +
                      (cause == verdict.findings.end() ? "" : ": " + cause->message)};
  }
  Mark mark{.state = State::graded, .failed_stage = verdict.failed_stage()};
  for (const report::Finding& finding : verdict.findings) {
    if (is_error(finding) && std::ranges::count(mark.findings, finding.kind) == 0) {
      mark.findings.push_back(finding.kind);
    }
  }
  if (verdict.passed()) {
    mark.score = stakes.weight;
    return mark;
  }

  double possible = 0;
  double earned = 0;
  for (const report::StageResult& result : verdict.stages) {
    if (result.stage < stakes.starter_stage || result.stage == report::Stage::gpu) continue;
    const double credit = stakes.credit.at(static_cast<std::size_t>(result.stage));
    possible += credit;
    if (result.stage >= mark.failed_stage || result.status != report::Status::passed) continue;
    const std::string hollow = why_hollow(result.stage, verdict, stakes);
    if (hollow.empty()) {
      earned += credit;
    } else {
      mark.reason = hollow;
    }
  }
  constexpr double kRoundingSlack = 1e-8;
  if (earned > 0) {
    mark.score = std::floor(100 * stakes.weight * earned / possible + kRoundingSlack) / 100;
  } else if (mark.reason.empty() && mark.failed_stage > report::Stage::build &&
             mark.failed_stage <= stakes.starter_stage) {
    mark.reason = "it gets no further than the starter, and only later progress earns credit";
  }
  return mark;
}

}  // namespace clinic::classroom
