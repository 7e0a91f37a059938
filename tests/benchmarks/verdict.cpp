// The wait for a verdict, through ./clinic itself, beside a bare `nvcc -c` of the same file. The
// three are run in turn, so that a busy machine slows them alike. The time is the edited file's,
// and each counter is a ratio to nvcc.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "cost.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/starter.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace {

using namespace clinic;
using namespace clinic::grader;
using benchmarks::Cost;

void verdict(benchmark::State& state, const Lesson& lesson, bool solved) {
  const ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "kernel.cu";
  const Command check{{installation().command, "check", lesson.name, "--file", file}};
  std::string text =
      solved ? report::read_file(lesson.solution_file).value() : Starter(lesson).text();
  Cost compile;
  Cost edited;
  Cost unchanged;
  try {
    Cost().add_run({{installation().command, "--version"}}, 0);  // It may have to build.
    while (state.KeepRunning()) {
      write_file(file, text += "// An edit.\n");
      compile.add_run({{toolchain().nvcc, "-ccbin", toolchain().host_compiler, "-I",
                        installation().headers, "-c", file, "-o", scratch.path() / "kernel.o"}},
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
