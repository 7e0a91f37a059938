// Compiling and linking CUDA sources, for the simulator or for a GPU.
#pragma once

#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "grader/sandbox.hpp"
#include "report/finding.hpp"

namespace clinic::grader {

struct BuildRequest {
  std::vector<std::filesystem::path> sources;
  std::vector<std::filesystem::path> include_folders;  // clinic.cuh is always found.
  std::vector<std::string> nvcc_flags;                 // Such as -DTILE=16.
  std::vector<std::string> link_flags;                 // Further objects and libraries.
  std::optional<std::string> gpu_architecture;         // Such as "sm_90". Nothing: the simulator.
  std::vector<std::string> definitions;                // NAME or NAME=VALUE, with any characters.
  std::string standard = "c++17";
  // Confines the tools. Nothing is then cached, and the inputs are not known.
  const Cell* cell = nullptr;
};

// An object or an executable, or the findings that say why there is none.
struct Built {
  std::filesystem::path file;
  std::vector<report::Finding> findings;
  std::vector<std::string> inputs;  // The files that the compiler read. Empty if it is not known.

  [[nodiscard]] bool succeeded() const { return findings.empty(); }
};

// Compiles the request's sources and links them with the simulator's or NVIDIA's runtime. A fault
// in a source is a finding; one that the tools put down to the machine is thrown. The result lies
// in `scratch`, which no other call may be using.
Built build_program(const BuildRequest& request, const std::filesystem::path& scratch,
                    const std::stop_token& stop = {});

}  // namespace clinic::grader
