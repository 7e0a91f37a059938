// The compilers with which lessons are built.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clinic::grader {

struct Toolchain {
  std::filesystem::path nvcc;
  std::filesystem::path host_compiler;
  std::filesystem::path cuda_runtime;  // NVIDIA's static library, as the linker is to be told it.
};

// In a checkout, those that built the harness. An installed program takes the first on this machine
// that fit its runtime, and throws std::runtime_error, with what is wrong with each, if none does.
const Toolchain& toolchain();

// Everything outside the command line that decides what the compilers do. Throws
// std::runtime_error, saying what to do, if they are gone or no longer fit the runtime.
std::string toolkit_identity();

// Each program of that name on PATH, in order. A name with a slash stands for itself.
std::vector<std::filesystem::path> programs_on_path(const std::filesystem::path& name);

}  // namespace clinic::grader
