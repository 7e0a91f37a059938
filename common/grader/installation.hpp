// Where the course, the toolchain and the harness's own libraries are.
#pragma once

#include <filesystem>

namespace clinic::grader {

struct Installation {
  std::filesystem::path course;   // Holds lessons/ and solutions/. CLINIC_COURSE names another.
  std::filesystem::path state;    // The course's .clinic/: progress and the compile cache.
  std::filesystem::path source;   // The harness's source, with the course that it came with.
  std::filesystem::path headers;  // Holds clinic.cuh.
  std::filesystem::path docs;
  std::filesystem::path build;  // Holds bin/ and lib/.
  std::filesystem::path nvcc;
  std::filesystem::path host_compiler;
  std::filesystem::path cuda_runtime;  // NVIDIA's static library.
  std::filesystem::path ctest;
  int cuda_major_version = 0;
};

const Installation& installation();

}  // namespace clinic::grader
