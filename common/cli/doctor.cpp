#include "cli/doctor.hpp"

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "grader/gpu.hpp"
#include "grader/installation.hpp"
#include "grader/probe.hpp"
#include "grader/process.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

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
  print_beside(std::string(name), kNameColumns, text);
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

std::string try_simulator() {
  grader::require_working_tools();
  return "compiled and ran a small program";
}

std::string try_gpu() {
  grader::require_free_gpu();
  const grader::Gpu& gpu = *grader::find_gpu().gpu;
  grader::require_working_tools(gpu.architecture);
  return fmt::format("{} ({}) ran it too", gpu.name, gpu.architecture);
}

}  // namespace

int doctor() {
  bool healthy = print_tool("compiler", grader::toolchain().host_compiler, "");
  healthy &= print_tool("toolkit", grader::toolchain().nvcc, "release");
  healthy &= print_tool("addr2line", "addr2line", "");
  healthy &= print_tool("diff", "diff", "");
  const bool simulates = print_probe("simulator", "NOT WORKING", try_simulator);
  const bool has_gpu = print_probe("GPU", "not used", try_gpu);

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
