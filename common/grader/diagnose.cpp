#include "grader/diagnose.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>

#include "grader/disk_room.hpp"
#include "grader/ending.hpp"
#include "grader/files.hpp"
#include "grader/probe.hpp"
#include "grader/process.hpp"
#include "grader/simulator_environment.hpp"

namespace clinic::grader {
namespace {

using report::Diagnosis;
using report::Kind;

bool found(const Diagnosis& diagnosis, Kind kind) {
  return std::ranges::count(diagnosis.findings, kind, &report::Finding::kind) > 0;
}

Command simulated_command(const std::filesystem::path& source, const RunSettings& settings,
                          const std::filesystem::path& record) {
  const auto when = [](bool wanted, std::string value) {
    return wanted ? std::optional(std::move(value)) : std::nullopt;
  };
  Command command{
      .arguments = settings.arguments,
      .environment = {
          {report::kProfileVariable, when(settings.profile, "1")},
          {report::kProgressVariable, when(isatty(STDERR_FILENO) != 0, "1")},
          {report::kBudgetVariable,
           when(settings.budget.has_value(), std::to_string(settings.budget.value_or(0)))}}};
  prepare_for_simulator(command, record);
  // The name that its usage message would show, had the user compiled it.
  command.arguments.insert(command.arguments.begin(), "./" + source.stem().string());
  return command;
}

// The signals that a program brings on itself.
bool is_crash(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}, signal) >
         0;
}

std::string stopped_by(int signal) {
  if (signal == SIGPIPE) return "whatever was reading the program's output stopped reading";
  return fmt::format("the program was stopped by signal {} ({}){}", signal, strsignal(signal),
                     signal == SIGKILL ? ", as happens when the computer runs out of memory" : "");
}

void explain_ending(const ProcessResult& process, bool finished, Diagnosis& diagnosis) {
  const bool exited = process.ending == Ending::exited;
  diagnosis.interrupted = process.ending == Ending::interrupted;
  if (exited && finished) {
    diagnosis.exit_status = process.code;
  } else if (diagnosis.interrupted) {
    diagnosis.unchecked = "the run was interrupted";
  } else if (found(diagnosis, Kind::unsupported)) {
    diagnosis.unchecked = "the run stopped at something that the simulator does not model";
  } else if (found(diagnosis, Kind::too_much_work)) {
    diagnosis.unchecked = "the run stopped at the launch that is over budget; --budget raises it";
  } else if (process.ending == Ending::signalled && is_crash(process.code)) {
    // The runtime explains a crash, unless the program has replaced its signal handlers.
    if (diagnosis.count(report::Severity::error) == 0) {
      diagnosis.findings.push_back(abnormal_ending(process, {}).value());
    }
    diagnosis.unchecked = "the program crashed";
  } else if (!exited) {
    diagnosis.unchecked = stopped_by(process.code);
  } else if (diagnosis.count(report::Severity::error) > 0) {
    diagnosis.unchecked = "the program did not reach its end";
  } else {
    diagnosis.exit_status = process.code;
    diagnosis.unchecked =
        "the program ended without returning from `main` or calling `exit` (by `_exit`, say), so "
        "the checks at its end did not run";
  }
}

}  // namespace

Diagnosis diagnose(BuildRequest request, const RunSettings& settings) {
  Diagnosis diagnosis{.arguments = settings.arguments, .profiled = settings.profile};
  for (const auto& source : request.sources) {
    diagnosis.files.push_back(std::filesystem::absolute(source).lexically_normal());
  }
  // What programs commonly ask for on nvcc's command line, and is harmless to the others.
  request.nvcc_flags.insert(request.nvcc_flags.end(), {"--extended-lambda", "-Xcompiler=-fopenmp",
                                                       "--expt-relaxed-constexpr"});
  request.link_flags.insert(request.link_flags.end(), {"-fopenmp", "-pthread"});

  const ScratchFolder scratch;
  Built built = build_or_blame_tools(request, scratch.path());
  if (!built.succeeded()) {
    diagnosis.findings = std::move(built.findings);
    diagnosis.unchecked = "the program was not built, so nothing ran";
    return diagnosis;
  }
  const std::filesystem::path record_file = scratch.path() / "record.json";
  const ProcessResult process =
      run_attached(built.file, simulated_command(request.sources.front(), settings, record_file),
                   settings.output_to_errors);
  auto record = report::read_record(record_file).value_or(report::RunRecord{});
  if (!record.finished && process.ending != Ending::interrupted) {
    require_quota(scratch.path());
    // With no record at all, the simulator itself may have failed to start.
    if (!process.succeeded() && !std::filesystem::exists(record_file)) require_working_tools();
  }
  diagnosis.findings = std::move(record.findings);
  diagnosis.counters = std::move(record.kernels);
  diagnosis.timed_events = record.timed_events;
  explain_ending(process, record.finished, diagnosis);
  return diagnosis;
}

}  // namespace clinic::grader
