// Grading one file against one lesson.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>

#include "grader/build.hpp"
#include "grader/lesson.hpp"
#include "grader/runner.hpp"
#include "grader/sandbox.hpp"
#include "report/trace.hpp"
#include "report/verdict.hpp"

namespace clinic::grader {

enum class Backend : std::uint8_t {
  automatic,  // The simulator decides; a GPU, if there is one, then repeats the trials.
  simulator,
  gpu,  // No checks but the results'.
};

struct GradeOptions {
  Backend backend = Backend::automatic;
  std::optional<problems::Shape> size;  // In place of the lesson's.
  std::uint64_t seed = problems::kDefaultSeed;
  int host_seconds = 5;  // Processor time for host code, in each trial.
  std::stop_token stop;  // Once a stop is requested, `grade` throws Cancelled.
  // Receives the trace of the simulated trial that failed, or else of the first.
  report::Trace* trace = nullptr;
  // For a file that is not the user's own. It is then graded on the simulator alone, nothing is
  // cached or traced, and the verdict calls it kernel.cu.
  const Sandbox* sandbox = nullptr;
  bool one_core = false;  // The caller keeps the other cores busy with other files.
  const std::vector<Trial>* trials = nullptr;  // From `plan_lesson`, for a sandbox's many files.
};

// The inputs and right answers that `grade` uses with these options.
std::vector<Trial> plan_lesson(const Lesson& lesson, const GradeOptions& options);

// How to build a file for the simulator, so that trials of the problem can run it.
BuildRequest build_request(const problems::Problem& problem, const std::filesystem::path& file);

// The stages from `api` to `efficiency`, for a program that is built. Returns the trials' outcomes.
std::vector<Outcome> simulate(report::Verdict& verdict, const Lesson& lesson, const Runner& runner,
                              const std::vector<Trial>& trials);

// Whatever the file does is in the verdict. Only wrong usage and faults of the machine are thrown.
report::Verdict grade(const Lesson& lesson, const std::filesystem::path& file,
                      const GradeOptions& options = {});

// One run on the simulator, with no verdict. Throws std::runtime_error if the file does not build.
report::Trace trace_file(const Lesson& lesson, const std::filesystem::path& file,
                         const problems::Shape& size);

}  // namespace clinic::grader
