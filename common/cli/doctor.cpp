#include "cli/doctor.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "cli/command.hpp"
#include "grader/diagnose.hpp"
#include "grader/files.hpp"
#include "grader/gpu.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/toolchain.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr const char* kProbe = R"(#include "clinic.cuh"
__global__ void triple(int* value) { *value *= 3; }
int main() {
  int value = 14;
  int* d_value;
  CUDA_CHECK(cudaMalloc(&d_value, sizeof value));
  CUDA_CHECK(cudaMemcpy(d_value, &value, sizeof value, cudaMemcpyHostToDevice));
  triple<<<1, 1>>>(d_value);
  CUDA_CHECK_LAUNCH();
  CUDA_CHECK(cudaMemcpy(&value, d_value, sizeof value, cudaMemcpyDeviceToHost));
  CUDA_CHECK(cudaFree(d_value));
  return value == 42 ? 0 : 1;
}
)";

// Prints what `probe` returns or, after `failure`, what it throws. Returns whether it succeeded.
template <typename Probe>
bool print_probe(std::string_view name, std::string_view failure, Probe probe) {
  constexpr std::size_t kNameColumns = 12;
  std::string text;
  bool succeeded = true;
  try {
    text = probe();
  } catch (const grader::Cancelled&) {
    throw;
  } catch (const std::exception& error) {
    text = fmt::format("{}: {}", failure, error.what());
    succeeded = false;
  }
  for (const std::string& line : report::split_lines(text)) {
    for (const std::string& row :
         report::wrap(report::printable(line), report::Terminal::kColumns - kNameColumns)) {
      fmt::print("{:<{}}{}\n", std::exchange(name, ""), kNameColumns, row);
    }
  }
  std::fflush(stdout);
  return succeeded;
}

std::string output_of(std::vector<std::string> arguments) {
  const grader::ProcessResult result = grader::run_process({.arguments = std::move(arguments)});
  if (!result.succeeded()) throw std::runtime_error("it failed\n" + result.output);
  return result.output;
}

// The first line of its --version that has `word`, and where it is.
bool print_tool(std::string_view name, const std::filesystem::path& tool, std::string_view word) {
  return print_probe(name, "NOT WORKING", [&] {
    for (const std::string& line : report::split_lines(output_of({tool, "--version"}))) {
      if (line.find(word) == std::string::npos) continue;
      return tool.is_absolute() ? line + '\n' + tool.string() : line;
    }
    return tool.string();
  });
}

std::string try_simulator(const std::filesystem::path& source) {
  const report::Diagnosis diagnosis = grader::diagnose({.sources = {source}}, {});
  grader::throw_if_interrupted();
  if (!diagnosis.findings.empty()) throw std::runtime_error(diagnosis.findings.front().message);
  if (diagnosis.result() != report::Diagnosis::Result::clean || diagnosis.exit_status != 0) {
    throw std::runtime_error("a small program did not run correctly\n" + diagnosis.unchecked);
  }
  return "compiled and ran a small program";
}

std::string try_gpu(const std::filesystem::path& source) {
  const grader::GpuSearch& search = grader::find_gpu();
  if (!search.gpu) throw std::runtime_error(search.why_not);
  const grader::ScratchFolder scratch;
  const grader::Built built = grader::build_program(
      {.sources = {source}, .gpu_architecture = search.gpu->architecture}, scratch.path());
  if (!built.succeeded()) throw std::runtime_error(built.findings.front().message);
  output_of({built.file});
  return fmt::format("{} ({}) ran it too", search.gpu->name, search.gpu->architecture);
}

}  // namespace

int doctor() {
  const grader::ScratchFolder scratch;
  const std::filesystem::path source = scratch.path() / "probe.cu";
  grader::write_file(source, kProbe);

  bool healthy = print_tool("compiler", grader::toolchain().host_compiler, "");
  healthy &= print_tool("toolkit", grader::toolchain().nvcc, "release");
  healthy &= print_tool("addr2line", "addr2line", "");
  healthy &= print_tool("diff", "diff", "");
  const bool simulates =
      print_probe("simulator", "NOT WORKING", [&] { return try_simulator(source); });
  const bool has_gpu = print_probe("GPU", "not used", [&] { return try_gpu(source); });

  fmt::print("\nStages from `build` to `efficiency`: {}\n",
             simulates ? "can run; they are all that the course needs" : "CANNOT RUN");
  fmt::print("Stage `gpu`, and {} bench: {}\n", grader::command_name(),
             has_gpu ? "can run" : "are skipped");
  if (healthy && simulates) return kPassed;
  if (!grader::installation().is_installed) {
    fmt::print("To look for the tools again, remove build/ and run ./clinic.\n");
  }
  return kUsage;
}

}  // namespace clinic::cli
