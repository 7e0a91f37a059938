// `clinic grade` on a generated class, beside the same cores merely compiling its files. The marks
// are checked too. The files of ten students stand for all in the compile, half of them before the
// grading and half after.
#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <fstream>
#include <future>
#include <thread>

#include "classes/generate.hpp"
#include "classes/work.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/toolchain.hpp"

namespace {

using namespace clinic;
using namespace clinic::grader;
using Clock = std::chrono::steady_clock;
using std::filesystem::path;

constexpr std::size_t kStudentsInHalf = 5;

double seconds_since(Clock::time_point start) {
  return std::chrono::duration<double>(Clock::now() - start).count();
}

double seconds_to_compile(std::size_t first_student) {
  const std::size_t lessons = classes::set_lessons().size();
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    const ScratchFolder scratch;
    for (std::size_t i = 0; (i = next++) < kStudentsInHalf * lessons;) {
      write_file(scratch.path() / "kernel.cu",
                 classes::work_of(first_student + i / lessons, i % lessons, ".").text);
      const ProcessResult nvcc =
          run_process({.arguments = {toolchain().nvcc, "-ccbin", toolchain().host_compiler, "-I",
                                     installation().headers, "-c", "kernel.cu"},
                       .folder = scratch.path()});
      if (!nvcc.succeeded()) throw std::runtime_error(nvcc.output);
    }
  };
  const auto start = Clock::now();
  std::vector<std::future<void>> workers(usable_cores());
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return seconds_since(start);
}

// Of that process alone, not of what it started; 0 once it has ended.
double peak_megabytes(const path& pid_file) {
  int pid = 0;
  std::ifstream(pid_file) >> pid;
  std::ifstream status(fmt::format("/proc/{}/status", pid));
  for (std::string word; status >> word && word != "VmHWM:";) {
  }
  double kilobytes = 0;
  status >> kilobytes;
  return kilobytes / 1024;
}

// Returns the grader's peak memory.
double grade_class(const path& folder) {
  auto grading = std::async(std::launch::async, [&] {
    return run_process({.arguments = {"sh", "-c", R"(echo $$ >pid && exec "$@")", "sh",
                                      installation().build / "bin/clinic", "grade", "folders",
                                      "--marks", "marks.yaml", "--out", "graded"},
                        .folder = folder,
                        .limits = {.seconds = 3600}});
  });
  double peak = 0;
  while (grading.wait_for(std::chrono::milliseconds(20)) == std::future_status::timeout) {
    peak = std::max(peak, peak_megabytes(folder / "pid"));
  }
  const ProcessResult result = grading.get();
  if (!result.succeeded()) throw std::runtime_error(result.output);
  return peak;
}

void generated_class(benchmark::State& state) {
  const auto students = static_cast<std::size_t>(state.range());
  try {
    while (state.KeepRunning()) {
      const ScratchFolder scratch;
      classes::write_class(scratch.path(), students);
      double compiling = seconds_to_compile(0);
      const auto start = Clock::now();
      state.counters["peak_MB"] = grade_class(scratch.path());
      const double grading = seconds_since(start);
      compiling += seconds_to_compile(kStudentsInHalf);
      state.SetIterationTime(grading);
      state.counters["rate_over_compile"] =
          compiling / (2 * kStudentsInHalf) / (grading / static_cast<double>(students));
      const auto wrong = classes::wrong_marks(scratch.path() / "graded", students);
      if (!wrong.empty()) throw std::runtime_error(wrong.front());
    }
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  benchmark::RegisterBenchmark("class", generated_class)
      ->Arg(10)
      ->Arg(100)
      ->Iterations(1)
      ->UseManualTime()
      ->Unit(benchmark::kSecond);
  benchmark::RunSpecifiedBenchmarks();
}
