// Confining the processes that compile and run a student's code. docs/sandbox.md says how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace clinic::grader {

enum class Confinement : std::uint8_t {
  bubblewrap,
  // For root in a grading platform's own container, which allows no namespaces.
  platform_container,
};

struct SandboxSettings {
  Confinement confinement = Confinement::bubblewrap;
  // Files and folders to keep out of sight even if they lie among the system's or the toolchain's:
  // the submissions, the results. The course's lessons and solutions always are.
  std::vector<std::filesystem::path> hidden;
  std::size_t memory_bytes = std::size_t{1} << 30U;  // For one compile or trial, in all.
};

// Made once, and shared by any number of threads.
class Sandbox {
 public:
  // Throws std::runtime_error, saying why and what to do, if this machine cannot confine a process.
  explicit Sandbox(SandboxSettings settings);

 private:
  SandboxSettings settings_;
};

}  // namespace clinic::grader
