#include "grader/toolchain.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "configured.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/object_cache.hpp"
#include "grader/process.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;
using Programs = std::vector<fs::path>;

constexpr const char* kHostProbe = R"(#if defined(__clang__) || __GNUC__ < 11
#error it is not g++ 11 or later
#endif
int main() {}
)";

// Each once, however many names lead to it.
Programs programs_named(const Programs& names) {
  Programs programs;
  for (const fs::path& name : names) {
    for (const fs::path& found : programs_on_path(name)) {
      const auto is_same = [&](const fs::path& known) { return fs::equivalent(known, found); };
      if (std::ranges::none_of(programs, is_same)) programs.push_back(found);
    }
  }
  return programs;
}

// The text between `before` and the next of the characters `ends`; empty if there is none.
std::string text_after(const std::string& text, std::string_view before, const char* ends) {
  const std::size_t at = text.find(before);
  if (at == std::string::npos) return "";
  const std::size_t start = at + before.size();
  return text.substr(start, text.find_first_of(ends, start) - start);
}

fs::path fitting_nvcc(const Programs& candidates) {
  const int wanted = installation().cuda_major_version;
  std::string others;
  for (const fs::path& nvcc : candidates) {
    const std::string release =
        text_after(run_process({.arguments = {nvcc, "--version"}}).output, "release ", ",\n");
    if (release.starts_with(fmt::format("{}.", wanted))) return nvcc;
    others += fmt::format("\n{} {}", nvcc.string(),
                          release.empty() ? "does not tell its version" : "is CUDA " + release);
  }
  throw std::runtime_error(fmt::format(
      "this package needs the nvcc of CUDA {}, and there is none on PATH or under CUDA_HOME{}\n"
      "{} says how to get it, or how to build for another version",
      wanted, others, (installation().docs / "install.md").string()));
}

// In nvcc's own folders, as its --verbose lists them; or else in the linker's.
fs::path static_runtime(const std::string& nvcc_steps) {
  std::istringstream flags(text_after(nvcc_steps, "#$ LIBRARIES=", "\n"));
  for (std::string flag; flags >> std::quoted(flag);) {
    if (!flag.starts_with("-L")) continue;
    const fs::path library = fs::path(flag.substr(2)) / "libcudart_static.a";
    if (fs::exists(library)) return library.lexically_normal();
  }
  return "-lcudart_static";
}

std::string first_complaint(const ProcessResult& result) {
  for (const std::string& line : report::split_lines(result.output)) {
    for (const char* sign : {"error", "fatal", "cannot", "undefined"}) {
      if (!line.starts_with("#$") && line.find(sign) != std::string::npos) return line;
    }
  }
  return "it failed";
}

Toolchain with_fitting_compiler(const fs::path& nvcc, const Programs& candidates) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "probe.cpp", kHostProbe);
  const auto run = [&](std::vector<std::string> arguments) {
    return run_process({.arguments = std::move(arguments),
                        .folder = scratch.path(),
                        .environment = {{"LC_ALL", "C"}, {"TMPDIR", "."}}});
  };
  std::string faults;
  for (const fs::path& compiler : candidates) {
    const auto fails = [&](const ProcessResult& result, std::string_view what) {
      if (result.succeeded()) return false;
      faults += fmt::format("\n{} {}: {}", compiler.string(), what, first_complaint(result));
      return true;
    };
    if (fails(run({compiler, "-c", "probe.cpp"}), "will not do") ||
        fails(run({compiler, "-fsanitize=address", "probe.o"}),
              "lacks its AddressSanitizer library, libasan") ||
        fails(run({compiler, "-fsanitize=address", "probe.o", "-Wl,--no-as-needed",
                   installation().build / "lib/libclinic_runtime.so"}),
              "cannot link this package's runtime, which may be from a newer system")) {
      continue;
    }
    const ProcessResult steps =
        run({nvcc, "-ccbin", compiler, "--verbose", "-E", "-x", "cu", "probe.cpp", "-o", "probe"});
    if (!fails(steps, "is refused by nvcc")) return {nvcc, compiler, static_runtime(steps.output)};
  }
  throw std::runtime_error(fmt::format(
      "no g++ on PATH or in CXX fits; install g++ 11 or later, in a version that nvcc accepts{}",
      faults));
}

// Trying the compilers takes half a second, so the outcome is kept until one of them changes.
Toolchain search() {
  const fs::path home = path_in_variable("CUDA_HOME");
  const Programs toolkits = programs_named(
      {"nvcc", home.empty() ? home : home / "bin/nvcc", "/usr/local/cuda/bin/nvcc",
       fmt::format("/usr/local/cuda-{}/bin/nvcc", installation().cuda_major_version)});
  const Programs compilers = programs_named(
      {path_in_variable("CXX"), "g++", "g++-15", "g++-14", "g++-13", "g++-12", "g++-11"});
  std::string machine = file_identity("/proc/self/exe");
  for (const Programs& programs : {toolkits, compilers}) {
    for (const fs::path& program : programs) machine += program.string() + file_identity(program);
  }

  const fs::path memo = installation().state / "cache" / (digest(machine) + ".toolchain");
  const auto lines = report::split_lines(report::read_file(memo).value_or(""));
  if (lines.size() == 4 && lines[3] == digest(lines[0] + lines[1] + lines[2])) {
    return {lines[0], lines[1], lines[2]};
  }
  Toolchain found = with_fitting_compiler(fitting_nvcc(toolkits), compilers);
  const std::string nvcc = found.nvcc;
  const std::string compiler = found.host_compiler;
  const std::string runtime = found.cuda_runtime;
  try {
    replace_file(memo, fmt::format("{}\n{}\n{}\n{}\n", nvcc, compiler, runtime,
                                   digest(nvcc + compiler + runtime)));
  } catch (const std::system_error&) {
    return found;  // A cache is never needed.
  }
  return found;
}

}  // namespace

const Toolchain& toolchain() {
  static const Toolchain tools =
      installation().is_installed
          ? search()
          : Toolchain{configured::kNvcc, configured::kHostCompiler, configured::kCudaRuntime};
  return tools;
}

std::vector<fs::path> programs_on_path(const fs::path& name) {
  std::vector<fs::path> found;
  std::istringstream folders(name.has_parent_path() ? "." : path_in_variable("PATH").string());
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path file = fs::path(folder) / name;
    if (access(file.c_str(), X_OK) == 0 && fs::is_regular_file(file)) {
      found.push_back(fs::absolute(file));
    }
  }
  return found;
}

}  // namespace clinic::grader
