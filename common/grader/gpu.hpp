// Finding a GPU through the driver's own library, so that clinic starts on machines without one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace clinic::grader {

struct Gpu {
  std::string name;          // "NVIDIA H100 80GB HBM3"
  std::string architecture;  // "sm_90"
};

struct GpuSearch {
  std::optional<Gpu> gpu;  // The device that a CUDA program would use.
  std::string why_not;
};

// The driver is asked once, on the first call.
const GpuSearch& find_gpu();

// Returns how many processes that each allocate `bytes` the GPU could take at once, as it is now.
// Throws std::runtime_error, saying why, if there is no GPU or it could take none.
int require_free_gpu(std::size_t bytes = 0);

}  // namespace clinic::grader
