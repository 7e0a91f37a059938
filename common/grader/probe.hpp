// Telling a fault of the machine from one of the student's, by trying a program that is right.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>

#include "grader/build.hpp"

namespace clinic::grader {

// Its leak has the simulator's runtime look up a line, which takes the last of the tools.
inline constexpr const char* kProbeProgram = R"(#include "clinic.cuh"
__global__ void triple(int* value) { *value *= 3; }
int main() {
  int value = 14;
  int* d_value;
  CUDA_CHECK(cudaMalloc(&d_value, sizeof value));
  CUDA_CHECK(cudaMemcpy(d_value, &value, sizeof value, cudaMemcpyHostToDevice));
  triple<<<1, 1>>>(d_value);
  CUDA_CHECK_LAUNCH();
  CUDA_CHECK(cudaMemcpy(&value, d_value, sizeof value, cudaMemcpyDeviceToHost));
  return value == 42 ? 0 : 1;
}
)";

// Builds and runs the request's source, which is that program. Returns what went wrong, if
// anything.
std::optional<std::string> probe_failure(const BuildRequest& request,
                                         const std::filesystem::path& scratch,
                                         const std::stop_token& stop = {});

// Throws std::runtime_error, with what went wrong, unless the program works on the simulator or,
// given its architecture, on the GPU.
void require_working_tools(const std::optional<std::string>& gpu_architecture = {},
                           const std::stop_token& stop = {});

// As `build_program`, but an error that is on no line of the sources is theirs only if the tools
// work.
Built build_or_blame_tools(const BuildRequest& request, const std::filesystem::path& scratch,
                           const std::stop_token& stop = {});

}  // namespace clinic::grader
