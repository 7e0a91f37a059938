#include "grader/runner.hpp"

#include <algorithm>
#include <random>
#include <span>

#include "grader/disk_room.hpp"
#include "grader/ending.hpp"
#include "grader/exchange.hpp"
#include "grader/failing_calls.hpp"
#include "grader/files.hpp"
#include "grader/parallel.hpp"
#include "grader/probe.hpp"
#include "grader/shortcuts.hpp"
#include "grader/simulator_environment.hpp"
#include "runtime/seal.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;
using report::Finding;
using report::Kind;
using report::Severity;

// A fraction of the simulator's usual speed, so that only host code can run out of time.
constexpr std::uint64_t kSlowestInstructionsPerSecond = 2'000'000;
constexpr int kGpuStartSeconds = 20;
constexpr std::size_t kMostRecordBytes = 4 << 20;

bool is_error(const Finding& finding) { return finding.severity == Severity::error; }

bool has(const std::vector<Finding>& findings, Kind kind) {
  return std::ranges::find(findings, kind, &Finding::kind) != findings.end();
}

// Without AddressSanitizer's report, which a finding puts in plainer words.
std::string shown_output(const std::string& output) {
  const std::size_t error = output.find("==ERROR: AddressSanitizer");
  const std::size_t report =
      error == std::string::npos ? error : output.rfind(std::string(65, '=') + '\n', error);
  return output.substr(0, std::min(report, kShownOutput));
}

fs::path given_file(const fs::path& folder) { return folder.parent_path() / "given"; }

Command make_command(const Runner& runner, const Trial& trial, const fs::path& folder,
                     const fs::path& record, bool profile) {
  Command command{.arguments = hand_out(trial, folder), .folder = folder};
  command.arguments.insert(command.arguments.begin(), runner.program);
  command.limits.seconds = runner.host_seconds;
  for (const char* name : {report::kRecordVariable, report::kProfileVariable, report::kIdleVariable,
                           report::kTraceVariable, "ASAN_OPTIONS"}) {
    command.environment[name] = std::nullopt;
  }
  if (!runner.simulated) {
    command.limits.seconds += kGpuStartSeconds;
    return command;
  }
  const std::uint64_t budget = problems::instruction_budget(*trial.problem, trial.data->shape);
  command.limits.seconds += static_cast<int>(budget / kSlowestInstructionsPerSecond);
  prepare_for_simulator(command, record);
  command.environment[report::kBudgetVariable] = std::to_string(budget);
  command.environment[report::kFailVariable] = std::to_string(trial.failing_call);
  command.environment[report::kWorkVariable] = "1";
  // In a sandbox, so that neither the time nor the threads that it takes depend on the machine.
  if (runner.one_core || runner.cell != nullptr) command.environment[report::kCoresVariable] = "1";
  if (trial.idle_kernels) command.environment[report::kIdleVariable] = given_file(folder);
  if (!runner.trace.empty()) command.environment[report::kTraceVariable] = runner.trace;
  if (profile) command.environment[report::kProfileVariable] = "1";
  return command;
}

std::string leave_key(const fs::path& record) {
  std::random_device random;
  std::string key;
  for (int part = 0; part < 4; ++part) key += std::to_string(random());
  write_file(record.string() + runtime::kKeySuffix, key);
  return key;
}

// A record that is missing, damaged or forged says that the checks never finished.
report::RunRecord sealed_record(const fs::path& record, const std::string& key) {
  const auto text = read_untrusted(record, kMostRecordBytes);
  const auto seal = read_untrusted(record.string() + runtime::kSealSuffix, kMostRecordBytes);
  if (!text || text->size() > kMostRecordBytes || seal != runtime::seal_of(*text, key)) return {};
  return report::read_record(record).value_or(report::RunRecord{});
}

// What a simulated run must show besides the right answer.
void hold_to_lesson_rules(const report::RunRecord& record, Outcome& outcome) {
  const bool sound = outcome.sound();
  outcome.complete = outcome.complete && record.finished;
  if (!sound) return;
  if (!record.finished) {
    outcome.findings.push_back(
        {.kind = Kind::early_exit,
         .message = "the program ended without letting the simulator finish its checks",
         .help = "return or call `exit`, not `_exit` or `quick_exit`"});
  } else if (record.kernels.empty() && !outcome.outputs.empty()) {
    outcome.findings.push_back({.kind = Kind::wrong_result,
                                .message = "the answer is right, but no kernel was launched",
                                .help = "compute it on the GPU"});
  }
}

Outcome run_trial(const Runner& runner, const Trial& trial, bool profile,
                  const std::stop_token& stop) {
  const ScratchFolder scratch;
  const fs::path place = fs::canonical(scratch.path());
  const fs::path folder = place / "run";
  const fs::path record_file = place / "record.json";
  fs::create_directory(folder);
  Command command = make_command(runner, trial, folder, record_file, profile);
  const std::string key = leave_key(record_file);
  ProcessResult process = run_in(runner.cell, command, place, stop);
  if (runner.cell != nullptr) process.output = runner.cell->without_paths(process.output);
  const report::RunRecord record = sealed_record(record_file, key);
  if (runner.simulated && runner.cell == nullptr && !record.finished) {
    // The runtime takes the key as it starts, before any code of the student's.
    if (fs::exists(record_file.string() + runtime::kKeySuffix)) require_working_tools({}, stop);
    if (process.succeeded()) require_quota(place);
  }
  if (trial.idle_kernels) return judge_idle_kernels(trial, process, folder, given_file(folder));
  if (trial.failing_call != 0) return judge_failing_call(trial, record, process, folder);

  Outcome outcome{.findings = record.findings,
                  .counters = record.kernels,
                  .printed = shown_output(process.output),
                  .ways_to_fail = record.ways_to_fail,
                  .work = record.work};
  std::vector<Finding>& findings = outcome.findings;
  for (Finding& finding : findings) {
    // Recent GPUs forgive a thread that leaves before a barrier; the programming model does not.
    if (finding.kind == Kind::barrier_divergence) finding.severity = Severity::error;
  }
  if (has(findings, Kind::too_much_work) || has(findings, Kind::unsupported)) return outcome;
  if (auto ending = abnormal_ending(process, command.limits)) {
    const bool explained = has(findings, Kind::crash) || has(findings, Kind::device_pointer);
    if (!explained) findings.push_back(std::move(*ending));
    return outcome;
  }

  Delivery delivery = take_delivery(trial, folder, process);
  outcome.complete = delivery.complete;
  outcome.outputs = std::move(delivery.outputs);
  // Leaving early is the right response to a failed call, which has its own finding. The memory
  // that is then still allocated is no news either.
  if (!outcome.complete || !trial.files.culprit.empty()) {
    std::erase_if(findings, [](const Finding& finding) { return finding.kind == Kind::leak; });
  }
  if (outcome.complete || std::ranges::none_of(findings, is_error)) {
    findings.insert(findings.end(), delivery.findings.begin(), delivery.findings.end());
  }
  if (runner.simulated) hold_to_lesson_rules(record, outcome);
  return outcome;
}

}  // namespace

bool Outcome::sound() const { return complete && std::ranges::none_of(findings, is_error); }

std::vector<Outcome> run_trials(const Runner& runner, const std::vector<Trial>& trials) {
  struct Slot {
    Outcome outcome;
    std::exception_ptr exception;
    std::stop_source stop;
  };
  std::vector<Slot> slots(trials.size());
  const std::stop_callback cancel(runner.stop, [&slots] {
    for (Slot& slot : slots) slot.stop.request_stop();
  });
  int threads = runner.one_core ? 1 : usable_cores();
  if (!runner.simulated) threads = std::min(threads, kMostGpuProcesses);
  for_each_in_parallel(slots.size(), threads, [&](std::size_t i) {
    Slot& slot = slots[i];
    if (slot.stop.stop_requested()) return;
    try {
      const bool profile = runner.profile_first && i == 0;
      slot.outcome = run_trial(runner, trials[i], profile, slot.stop.get_token());
    } catch (...) {
      slot.exception = std::current_exception();
    }
    if (slot.outcome.sound()) return;
    // Only later trials are cancelled, so the first failure is the same on every run.
    for (Slot& later : std::span(slots).subspan(i + 1)) later.stop.request_stop();
  });
  if (runner.stop.stop_requested()) throw Cancelled();

  std::vector<Outcome> outcomes;
  for (Slot& slot : slots) {
    if (slot.exception) std::rethrow_exception(slot.exception);
    if (!outcomes.emplace_back(std::move(slot.outcome)).sound()) break;
  }
  return outcomes;
}

}  // namespace clinic::grader
