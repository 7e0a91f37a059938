#include "cli/bench.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <future>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "grader/build.hpp"
#include "grader/ending.hpp"
#include "grader/files.hpp"
#include "grader/gpu.hpp"
#include "grader/grade.hpp"
#include "grader/installation.hpp"
#include "grader/lesson.hpp"
#include "grader/probe.hpp"
#include "grader/starter.hpp"
#include "report/profile_table.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr grader::Limits kBenchLimits{.seconds = 300};

bool is_speed_lesson(const grader::Lesson& lesson) {
  return lesson.problem->entry == problems::Entry::device_function;
}

std::vector<grader::Lesson> lessons_to_time(const BenchOptions& options) {
  std::vector<grader::Lesson> lessons = grader::load_lessons(grader::writable_course());
  if (options.lesson) {
    const grader::Lesson lesson = grader::lesson_named(lessons, *options.lesson);
    if (!is_speed_lesson(lesson)) {
      throw std::invalid_argument(
          fmt::format("{} is not a speed lesson; {} bench times all those that are", lesson.name,
                      grader::command_name()));
    }
    lessons = {lesson};
  }
  std::erase_if(lessons, [](const grader::Lesson& lesson) { return !is_speed_lesson(lesson); });
  for (const grader::Lesson& lesson : lessons) {  // Before anything is built.
    if (options.size) problems::parse_shape(*lesson.problem, *options.size);
    if (options.solution) grader::solution_of(lesson);
  }
  return lessons;
}

// Two versions of a lesson are loaded into one process, and must share no static variable.
grader::Built build_library(const std::filesystem::path& file, const grader::Gpu& gpu,
                            const std::filesystem::path& folder) {
  std::filesystem::create_directory(folder);
  return grader::build_or_blame_tools({.sources = {file},
                                       .nvcc_flags = {"-Xcompiler", "-fPIC,-fno-gnu-unique"},
                                       .link_flags = {"-shared"},
                                       .gpu_architecture = gpu.architecture},
                                      folder);
}

void show_counters(const grader::Lesson& lesson, const BenchOptions& options) {
  grader::GradeOptions settings{.backend = grader::Backend::simulator};
  if (options.size) settings.size = problems::parse_shape(*lesson.problem, *options.size);
  const report::Verdict verdict = grader::grade(
      lesson, options.solution ? lesson.solution_file : lesson.student_file, settings);
  const auto terminal = report::Terminal::for_standard_output();
  fmt::print(options.json == "-" ? stderr : stdout, "\n{} at size {} {}\n{}",
             terminal.shorten(verdict.file), verdict.size,
             verdict.passed() ? "passes" : "does not pass yet",
             report::profile_tables(verdict.counters, terminal));
}

// Why nothing can be timed just now.
std::optional<std::string> gpu_obstacle() try {
  grader::require_free_gpu();
  return std::nullopt;
} catch (const std::runtime_error& error) {
  return error.what();
}

// Returns the exit status, and adds the lesson's JSON objects, one a line, to `results`.
int time_lesson(const grader::Lesson& lesson, const BenchOptions& options, const grader::Gpu& gpu,
                std::vector<std::string>& results) {
  std::FILE* const out = options.json == "-" ? stderr : stdout;
  const auto terminal = report::Terminal::for_standard_output();
  const std::filesystem::path file = options.solution ? lesson.solution_file : lesson.student_file;
  fmt::print(out, "Timing {}; checking the results first can take a minute.\n",
             terminal.shorten(file));
  std::fflush(out);

  const grader::ScratchFolder scratch;
  const std::filesystem::path starter = scratch.path() / "starter.cu";
  grader::write_file(starter, grader::Starter(lesson).text());
  const bool beside_starter = options.solution || !lesson.has_solution();
  auto building =
      std::async(std::launch::async, build_library, beside_starter ? starter : lesson.solution_file,
                 gpu, scratch.path() / "companion");
  const grader::Built library = build_library(file, gpu, scratch.path() / "ours");
  const grader::Built companion = building.get();
  for (const grader::Built* built : {&library, &companion}) {
    for (const report::Finding& finding : built->findings) {
      fmt::print(out, "{}", terminal.render(finding));
    }
    if (!built->succeeded()) return kFault;
  }

  const std::filesystem::path results_file = scratch.path() / "results";
  grader::Command command{
      .arguments = {grader::installation().build / "bin" / "clinic_bench", lesson.name,
                    std::string(lesson.problem->name), results_file, library.file,
                    beside_starter ? "starter" : "solution", companion.file},
      .folder = scratch.path(),
      .limits = kBenchLimits};
  if (options.size) command.arguments.push_back(*options.size);
  const grader::ProcessResult process = grader::run_in(nullptr, command, scratch.path(), {});
  for (const std::string& line : report::split_lines(process.output)) {
    fmt::print(out, "{}\n", report::printable(line));
  }
  if (const auto finding = grader::abnormal_ending(process, kBenchLimits)) {
    fmt::print(out, "{}", terminal.render(*finding));
  }
  const auto written = report::read_file(results_file);
  if (process.succeeded() && written) {
    for (std::string& line : report::split_lines(*written)) results.push_back(std::move(line));
    return kPassed;
  }
  if (process.ending == grader::Ending::exited &&
      (process.code == kNotJudged || process.code == kUsage)) {
    return process.code;
  }
  if (const auto obstacle = gpu_obstacle()) {
    fmt::print(out, "\nThe benchmark did not finish: {}.\n", *obstacle);
    return kNotJudged;
  }
  fmt::print(out, "\nThe benchmark did not finish. {} check {} looks for the cause.\n",
             grader::command_name(), lesson.number());
  return kFault;
}

}  // namespace

int bench(const BenchOptions& options) {
  require_place_for("--json", options.json);
  const std::vector<grader::Lesson> lessons = lessons_to_time(options);
  const grader::GpuSearch& search = grader::find_gpu();
  int status = kPassed;
  std::vector<std::string> results;
  if (search.gpu && grader::installation().is_installed) {
    throw std::runtime_error(
        "the timer is built for each GPU and its cuBLAS, so the package has none; "
        "docs/install.md says how to time your workspace with a clone");
  }
  const auto obstacle = gpu_obstacle();
  if (!obstacle && !lessons.empty()) {
    for (const grader::Lesson& lesson : lessons) {
      const int outcome = time_lesson(lesson, options, *search.gpu, results);
      if (outcome != kPassed && status != kFault) status = outcome;
    }
  } else {
    const bool has_times = std::filesystem::exists(grader::installation().docs / "performance.md");
    fmt::print(stderr, "Nothing was timed: {}.\nHere is what the simulator counts{}.\n",
               obstacle.value_or("this copy has no speed lessons"),
               has_times ? "; docs/performance.md has times on an H100" : "");
    for (const grader::Lesson& lesson : lessons) show_counters(lesson, options);
    status = kNotJudged;
  }

  // Written even if empty, so that an older file is never taken for this run's.
  write_json(options.json, fmt::format("{{\"results\": [\n{}\n]}}\n", fmt::join(results, ",\n")));
  return status;
}

}  // namespace clinic::cli
