#include "grader/toolchain.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <iomanip>
#include <sstream>
#include <stdexcept>

#include "configured.hpp"
#include "grader/cache.hpp"
#include "grader/disk_room.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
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

std::string version_text(const fs::path& nvcc) {
  return run_process({.arguments = {nvcc, "--version"}}).output;
}

// Such as "13.0".
std::string release_in(const std::string& version) {
  return text_after(version, "release ", ",\n");
}

bool fits_runtime(const std::string& release) {
  return release.starts_with(fmt::format("{}.", installation().cuda_major_version));
}

fs::path fitting_nvcc(const Programs& candidates) {
  std::string others;
  for (const fs::path& nvcc : candidates) {
    const std::string release = release_in(version_text(nvcc));
    if (fits_runtime(release)) return nvcc;
    others += fmt::format("\n{} {}", nvcc.string(),
                          release.empty() ? "does not tell its version" : "is CUDA " + release);
  }
  throw std::runtime_error(fmt::format(
      "this package needs the nvcc of CUDA {}, and there is none on PATH or under CUDA_HOME{}\n"
      "{} says how to get it, or how to build for another version",
      installation().cuda_major_version, others, (installation().docs / "install.md").string()));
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
  require_disk_room(scratch.path());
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

  const Cache cache = Cache::of_course();
  const auto lines = report::split_lines(cache.load(machine).value_or(""));
  if (lines.size() == 3) return {lines[0], lines[1], lines[2]};
  Toolchain found = with_fitting_compiler(fitting_nvcc(toolkits), compilers);
  cache.store(machine, fmt::format("{}\n{}\n{}\n", found.nvcc.string(),
                                   found.host_compiler.string(), found.cuda_runtime.string()));
  return found;
}

[[noreturn]] void throw_tools_changed(const std::string& change) {
  throw std::runtime_error(fmt::format(
      "the compilers have changed: {}\n{}", change,
      installation().is_installed
          ? fmt::format("put the nvcc of CUDA {} first on PATH", installation().cuda_major_version)
          : "remove build/ and run ./clinic; your lessons and progress are not in it"));
}

}  // namespace

const Toolchain& toolchain() {
  static const Toolchain tools =
      installation().is_installed
          ? search()
          : Toolchain{configured::kNvcc, configured::kHostCompiler, configured::kCudaRuntime};
  return tools;
}

std::string toolkit_identity() {
  std::string identity;
  for (const fs::path& tool : {toolchain().nvcc, toolchain().host_compiler}) {
    if (!fs::exists(tool)) throw_tools_changed(tool.string() + " is gone");
    identity += file_identity(tool);
  }
  // nvcc may be a script that stays the same when the toolkit behind it changes.
  const std::string version = version_text(toolchain().nvcc);
  if (const std::string release = release_in(version); !fits_runtime(release)) {
    throw_tools_changed(fmt::format("the simulator was built for CUDA {}, and {} {}",
                                    installation().cuda_major_version, toolchain().nvcc.string(),
                                    release.empty() ? "does not work" : "is CUDA " + release));
  }
  for (const char* name :
       {"NVCC_PREPEND_FLAGS", "NVCC_APPEND_FLAGS", "CPATH", "CPLUS_INCLUDE_PATH"}) {
    identity += path_in_variable(name).string() + '\n';
  }
  return identity + version;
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
