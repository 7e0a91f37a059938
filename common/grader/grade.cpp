#include "grader/grade.hpp"

#include <future>
#include <stdexcept>
#include <thread>
#include <utility>

#include "grader/build.hpp"
#include "grader/failing_calls.hpp"
#include "grader/files.hpp"
#include "grader/gpu_stage.hpp"
#include "grader/installation.hpp"
#include "grader/probe.hpp"
#include "grader/stages.hpp"
#include "grader/tracing.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;
using report::Stage;
using report::Status;
using report::Verdict;

bool is_about_speed(const report::Finding& finding) {
  using enum report::Kind;
  const report::Kind kind = finding.kind;
  return kind == uncoalesced || kind == bank_conflict || kind == low_reuse || kind == idle_gpu;
}

// Works out the trials in the background, while nvcc runs. A large size's reference takes many
// seconds and cannot be stopped, so the thread owns all that it reads, and may be abandoned.
class Planning {
 public:
  Planning(const Lesson& lesson, const GradeOptions& options) {
    std::packaged_task<std::vector<Trial>()> task(
        [own = lesson, problem = *lesson.problem, options]() mutable {
          const problems::Problem* original = std::exchange(own.problem, &problem);
          std::vector<Trial> trials = plan_lesson(own, options);
          for (Trial& trial : trials) trial.problem = original;
          return trials;
        });
    trials_ = task.get_future();
    std::thread(std::move(task)).detach();
  }

  std::vector<Trial> take() {
    while (trials_.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
      throw_if_interrupted();
    }
    return trials_.get();
  }

 private:
  std::future<std::vector<Trial>> trials_;
};

Runner runner_for(const Built& built, const GradeOptions& options, const Cell* cell = nullptr) {
  return {.program = built.file,
          .profile_first = cell != nullptr,  // Partial credit depends on what the kernels read.
          .host_seconds = options.host_seconds,
          .stop = options.stop,
          .cell = cell,
          .one_core = options.one_core};
}

// Keeps the verdict free of this machine's paths, and of a size that a class's worth can be stored.
// Only the student's own file keeps a name that could be opened.
void make_portable(Verdict& verdict, const Cell& cell) {
  constexpr std::size_t kMostFindings = 50;
  const auto clean = [&cell](std::string& text) {
    text = cell.without_paths(text).substr(0, kShownOutput);
  };
  const auto rename = [&](std::string& file) {
    if (file.empty()) return;
    file = file == cell.source() ? kSourceName : '<' + fs::path(file).filename().string() + '>';
    clean(file);
  };
  verdict.file = kSourceName;
  verdict.findings.resize(std::min(verdict.findings.size(), kMostFindings));
  for (report::Finding& finding : verdict.findings) {
    clean(finding.message);
    for (std::string& note : finding.notes) clean(note);
    clean(finding.help);
    for (report::Location& location : finding.locations) {
      rename(location.file);
      clean(location.label);
    }
  }
  for (report::KernelCounters& kernel : verdict.counters) {
    for (report::LineCounters& line : kernel.lines) rename(line.file);
  }
}

void grade_confined(Verdict& verdict, const Lesson& lesson, const fs::path& file,
                    const GradeOptions& options) {
  const Cell cell(*options.sandbox, read_source(file));
  BuildRequest request = build_request(*lesson.problem, cell.source());
  request.cell = &cell;
  const Built built = build_program(request, cell.build_folder(), options.stop);
  if (built.succeeded()) {
    set_stage(verdict, Stage::build, Status::passed);
    simulate(verdict, lesson, runner_for(built, options, &cell),
             options.trials != nullptr ? *options.trials : plan_lesson(lesson, options));
  } else {
    stop_at(verdict, Stage::build, built.findings);
  }
  make_portable(verdict, cell);
}

}  // namespace

BuildRequest build_request(const problems::Problem& problem, const fs::path& file) {
  // A store just past a host buffer usually changes no answer, so it has to be seen as it happens.
  BuildRequest request{.sources = {file},
                       .nvcc_flags = {"-Xcompiler=--param=asan-instrument-writes=1"}};
  if (problem.entry != problems::Entry::program) {
    // Whole, so that a `main` of the student's clashes with the driver's instead of replacing it.
    request.link_flags = {"-Wl,--whole-archive", installation().build / "lib/libclinic_driver.a",
                          "-Wl,--no-whole-archive"};
  }
  return request;
}

std::vector<Outcome> simulate(Verdict& verdict, const Lesson& lesson, const Runner& runner,
                              const std::vector<Trial>& trials) {
  Runner profiling = runner;
  profiling.profile_first = runner.profile_first || !lesson.efficiency.empty();
  std::vector<Trial> with_idle = trials;
  with_idle.push_back(trials.at(large_trial(*lesson.problem)));
  with_idle.back().idle_kernels = true;
  std::vector<Outcome> outcomes = run_trials(profiling, with_idle);
  const Outcome last = outcomes.back();
  if (outcomes.size() == with_idle.size()) outcomes.pop_back();
  if (lesson.efficiency.empty()) std::erase_if(outcomes.front().findings, is_about_speed);
  judge_simulation(verdict, lesson, trials, outcomes);
  if (verdict.passed()) judge_shortcuts(verdict, lesson, trials, outcomes, last);
  if (verdict.passed() && lesson.failing_calls) {
    judge_error_handling(verdict,
                         run_trials(runner, plan_failing_calls(trials.front(), outcomes.front())));
  }
  return outcomes;
}

std::vector<Trial> plan_lesson(const Lesson& lesson, const GradeOptions& options) {
  return plan_trials(*lesson.problem, options.size.value_or(lesson.size), options.seed,
                     lesson.more_sizes);
}

Verdict grade(const Lesson& lesson, const fs::path& file, const GradeOptions& options) {
  const problems::Problem& problem = *lesson.problem;
  const problems::Shape size = options.size.value_or(lesson.size);
  problems::require_gradable(problem, size);
  Verdict verdict = blank_verdict();
  verdict.lesson = lesson.name;
  verdict.title = lesson.title;
  verdict.file = fs::absolute(file).lexically_normal();
  verdict.size = problems::to_string(size);
  if (options.sandbox != nullptr) {
    grade_confined(verdict, lesson, file, options);
    return verdict;
  }

  const BuildRequest request = build_request(problem, file);
  Planning plan(lesson, options);
  std::optional<GpuStage> gpu;
  if (options.backend != Backend::simulator) gpu.emplace(request);
  if (options.backend == Backend::gpu) {
    for (report::StageResult& stage : verdict.stages) {
      if (stage.stage != Stage::build && stage.stage != Stage::gpu) {
        stage.detail = "needs the simulator";
      }
    }
    gpu->run(verdict, plan.take(), {}, options.host_seconds, options.stop);
    return verdict;
  }

  const ScratchFolder scratch;
  const Built built = build_or_blame_tools(request, scratch.path(), options.stop);
  verdict.inputs = built.inputs;
  if (!built.succeeded()) {
    stop_at(verdict, Stage::build, built.findings);
    return verdict;
  }
  set_stage(verdict, Stage::build, Status::passed);
  const std::vector<Trial> trials = plan.take();
  const std::vector<Outcome> outcomes =
      simulate(verdict, lesson, runner_for(built, options), trials);
  if (options.trace != nullptr) {
    *options.trace = trace_trial(runner_for(built, options),
                                 trials.at(outcomes.back().sound() ? 0 : outcomes.size() - 1));
  }
  if (!verdict.passed()) return verdict;

  try {
    if (!gpu) throw std::runtime_error("only the simulator was asked for");
    gpu->run(verdict, trials, outcomes, options.host_seconds, options.stop);
  } catch (const std::runtime_error& obstacle) {
    set_stage(verdict, Stage::gpu, Status::skipped, obstacle.what());
  }
  return verdict;
}

report::Trace trace_file(const Lesson& lesson, const fs::path& file, const problems::Shape& size) {
  problems::require_gradable(*lesson.problem, size);
  const ScratchFolder scratch;
  const Built built = build_program(build_request(*lesson.problem, file), scratch.path());
  if (!built.succeeded()) throw std::runtime_error(built.findings.front().message);
  return trace_trial({.program = built.file, .host_seconds = GradeOptions().host_seconds},
                     plan_trials(*lesson.problem, size, problems::kDefaultSeed).front());
}

}  // namespace clinic::grader
