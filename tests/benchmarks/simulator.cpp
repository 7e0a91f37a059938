// The simulator's speed with every check on, beside Oclgrind with its own checks.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <chrono>

#include "grader/build.hpp"
#include "grader/files.hpp"
#include "grader/process.hpp"
#include "grader/simulator_environment.hpp"
#include "report/cores.hpp"
#include "report/run_record.hpp"

namespace {

using namespace clinic;
namespace fs = std::filesystem;

const fs::path& folder() {
  static const grader::ScratchFolder scratch;
  return scratch.path();
}

const fs::path& workloads() {
  static const grader::Built built =
      grader::build_program({.sources = {CLINIC_BENCHMARKS "/workloads.cu"}}, folder());
  return built.file;
}

// The arguments of each benchmark are the size and the cores.
void simulate(benchmark::State& state, const char* workload) {
  const fs::path record_file = folder() / "record.json";
  grader::Command command{
      .arguments = {workloads(), workload, std::to_string(state.range(0))},
      .environment = {{report::kCoresVariable, std::to_string(state.range(1))}}};
  grader::prepare_for_simulator(command, record_file);
  while (state.KeepRunning()) {
    const grader::ProcessResult run = grader::run_process(command);
    const auto record = report::read_record(record_file);
    if (!run.succeeded() || !record || !record->findings.empty()) {
      state.SkipWithError("the workload did not run clean");
      return;
    }
    state.SetIterationTime(std::stod(run.output));
    state.counters["warp_instructions"] = {static_cast<double>(record->kernels.at(0).instructions),
                                           benchmark::Counter::kIsIterationInvariantRate};
  }
}

double oclgrind_seconds(const char* kernel, bool square, std::int64_t size, std::int64_t cores) {
  const std::int64_t bytes = (square ? size * size : size) * std::int64_t{sizeof(float)};
  grader::write_file(
      folder() / "launch.sim",
      fmt::format("peer.cl\n{0}\n{1} {2} 1\n{3} 1\n<size={4} fill=0.5>\n<size={4} fill=0.25>\n"
                  "<size={4} fill=0>\n<size=4> {1}\n",
                  kernel, size, square ? size : 1, square ? "16 16" : "256 1", bytes));
  fs::copy_file(CLINIC_BENCHMARKS "/peer.cl", folder() / "peer.cl",
                fs::copy_options::skip_existing);
  const auto start = std::chrono::steady_clock::now();
  const grader::ProcessResult run =
      grader::run_process({.arguments = {"oclgrind-kernel", "--data-races", "--uninitialized",
                                         "--num-threads", std::to_string(cores), "launch.sim"},
                           .folder = folder()});
  if (!run.succeeded() || run.output.find_first_not_of('\n') != std::string::npos) {
    throw std::runtime_error(run.output);
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

// A launch of one block stands for the time that Oclgrind takes to start and compile.
void oclgrind(benchmark::State& state, const char* kernel, bool square) {
  try {
    while (state.KeepRunning()) {
      state.SetIterationTime(oclgrind_seconds(kernel, square, state.range(0), state.range(1)) -
                             oclgrind_seconds(kernel, square, square ? 16 : 256, 1));
    }
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

struct Case {
  const char* workload;
  std::int64_t size;
  enum Peer : std::uint8_t { none, square, line } peer = none;
};

constexpr Case kCases[] = {{"tiled_matmul", 128, Case::square},
                           {"tiled_matmul", 1024},
                           {"plain_matmul", 96, Case::square},
                           {"transpose", 1024, Case::square},
                           {"add", 1 << 20, Case::line},
                           {"add", 1 << 26},
                           {"reduce", 1 << 18, Case::line},
                           {"shuffle", 1 << 22},
                           {"divergent", 1 << 14, Case::line},
                           {"histogram", 1 << 22},
                           {"functions", 1 << 21},
                           {"launches", 20000}};

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  for (const Case& each : kCases) {
    const auto add = [&](const char* tool, auto function, auto... arguments) {
      const std::string name = fmt::format("{}/{}", each.workload, tool);
      return benchmark::RegisterBenchmark(name.c_str(), function, each.workload, arguments...)
          ->ArgsProduct({{each.size}, {1, report::usable_cores()}})
          ->UseManualTime()
          ->Unit(benchmark::kMillisecond);
    };
    add("clinic", simulate)->MinTime(0.1);
    if (each.peer != Case::none)
      add("oclgrind", oclgrind, each.peer == Case::square)->Iterations(1);
  }
  benchmark::RunSpecifiedBenchmarks();
}
