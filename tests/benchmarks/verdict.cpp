// The wait for a verdict, through ./clinic itself, beside a bare `nvcc -c` of the same file. The
// three are run in turn, so that a busy machine slows them alike. The time is the edited file's,
// and each counter is a ratio to nvcc.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sys/resource.h>

#include <chrono>

#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/starter.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace {

using namespace clinic;
using namespace clinic::grader;

double childrens_processor_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// In seconds, summed over runs. Processor time depends less on what else the machine is doing.
struct Cost {
  double waited = 0;
  double processor = 0;

  // Returns this run's wait.
  double add_run(std::vector<std::string> arguments, int status) {
    const double before = childrens_processor_seconds();
    const auto start = std::chrono::steady_clock::now();
    const ProcessResult result = run_process({.arguments = std::move(arguments)});
    const std::chrono::duration<double> wait = std::chrono::steady_clock::now() - start;
    if (result.code != status) throw std::runtime_error(result.output);
    processor += childrens_processor_seconds() - before;
    waited += wait.count();
    return wait.count();
  }
};

void verdict(benchmark::State& state, const Lesson& lesson, bool solved) {
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "kernel.cu";
  const std::string launcher = CLINIC_BENCHMARKS "/../../clinic";
  const std::vector<std::string> check{launcher, "check", lesson.name, "--file", file};
  std::string text =
      solved ? report::read_file(lesson.solution_file).value() : Starter(lesson).text();
  Cost compile;
  Cost edited;
  Cost unchanged;
  try {
    Cost().add_run({check.front(), "--version"}, 0);  // It may have to build.
    while (state.KeepRunning()) {
      write_file(file, text += "// An edit.\n");
      compile.add_run({toolchain().nvcc, "-ccbin", toolchain().host_compiler, "-I",
                       installation().headers, "-c", file, "-o", scratch.path() / "kernel.o"},
                      0);
      state.SetIterationTime(edited.add_run(check, solved ? 0 : 1));
      unchanged.add_run(check, solved ? 0 : 1);
    }
    state.counters["edited"] = edited.waited / compile.waited;
    state.counters["edited_cpu"] = edited.processor / compile.processor;
    state.counters["unchanged"] = unchanged.waited / compile.waited;
    state.counters["unchanged_cpu"] = unchanged.processor / compile.processor;
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (const Lesson& lesson : load_lessons(installation().course)) {
    if (lesson.number() > "19") break;
    for (const bool solved : {false, true}) {
      const std::string name = fmt::format("{}/{}", lesson.name, solved ? "solution" : "starter");
      benchmark::RegisterBenchmark(name.c_str(), verdict, lesson, solved)
          ->Iterations(3)
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
