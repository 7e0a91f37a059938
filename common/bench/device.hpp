// Owning handles for the CUDA objects that the benchmark uses.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace clinic::bench {

template <typename Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, cudaError_t (*)(Handle)>;

// For the benchmark's own calls. A failure is the machine's fault, not the kernel's.
inline void require(cudaError_t error, const std::string& what) {
  if (error != cudaSuccess) {
    throw std::runtime_error("could not " + what + ": " + cudaGetErrorString(error));
  }
}

inline Owned<void*> allocate(std::size_t bytes) {
  void* memory = nullptr;
  require(cudaMalloc(&memory, bytes), "allocate " + std::to_string(bytes) + " bytes on the GPU");
  return {memory, cudaFree};
}

inline Owned<cudaStream_t> make_stream() {
  cudaStream_t stream = nullptr;
  require(cudaStreamCreate(&stream), "create a stream");
  return {stream, cudaStreamDestroy};
}

}  // namespace clinic::bench
