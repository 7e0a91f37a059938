#include "grader/gpu.hpp"

#include <cuda.h>
#include <dlfcn.h>
#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "grader/installation.hpp"

// Calls the driver function of that name, with the type that cuda.h gives it.
#define CALL_DRIVER(function, ...) call_driver<decltype(function)>(#function, __VA_ARGS__)

namespace clinic::grader {
namespace {

template <typename Function, typename... Arguments>
CUresult call_driver(const char* name, Arguments... arguments) {
  static void* const driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (driver == nullptr) return CUDA_ERROR_NO_DEVICE;
  auto* function = reinterpret_cast<Function*>(dlsym(driver, name));
  return function != nullptr ? function(arguments...) : CUDA_ERROR_NOT_FOUND;
}

void require_success(CUresult result) {
  switch (result) {
    case CUDA_SUCCESS:
      return;
    case CUDA_ERROR_NO_DEVICE:
    case CUDA_ERROR_STUB_LIBRARY:
      throw std::runtime_error("no GPU was found");
    case CUDA_ERROR_DEVICE_UNAVAILABLE:
      throw std::runtime_error("the GPU is busy: another program has it to itself");
    case CUDA_ERROR_OUT_OF_MEMORY:
      throw std::runtime_error("the GPU is out of memory: other programs have filled it");
    default:
      const char* words = "an unknown error";
      CALL_DRIVER(cuGetErrorString, result, &words);
      throw std::runtime_error(fmt::format("the GPU's driver fails: {} (error {})",
                                           words != nullptr ? words : "",
                                           static_cast<int>(result)));
  }
}

CUdevice first_device() {
  CUdevice device = 0;
  require_success(CALL_DRIVER(cuDeviceGet, &device, 0));
  return device;
}

int attribute(CUdevice_attribute name) {
  int value = 0;
  require_success(CALL_DRIVER(cuDeviceGetAttribute, &value, name, first_device()));
  return value;
}

GpuSearch ask_driver() try {
  require_success(CALL_DRIVER(cuInit, 0U));
  int version = 0;
  require_success(CALL_DRIVER(cuDriverGetVersion, &version));
  if (version / 1000 < installation().cuda_major_version) {
    return {.why_not = fmt::format("the GPU's driver is too old: it supports CUDA {}, and the "
                                   "toolkit is CUDA {}",
                                   version / 1000, installation().cuda_major_version)};
  }
  std::array<char, 256> name{};
  require_success(
      CALL_DRIVER(cuDeviceGetName, name.data(), static_cast<int>(name.size()), first_device()));
  const int major = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  const int minor = attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  // Hopper's widest tensor-core instructions exist only in its own target, sm_90a.
  return {.gpu = Gpu{name.data(), fmt::format("sm_{}{}{}", major, minor, major == 9 ? "a" : "")}};
} catch (const std::runtime_error& error) {
  return {.why_not = error.what()};
}

}  // namespace

const GpuSearch& find_gpu() {
  static const GpuSearch search = ask_driver();
  return search;
}

int require_free_gpu(std::size_t bytes) {
  constexpr std::size_t kSpareBytes = 256 << 20;  // For code, local memory and workspaces.
  constexpr std::size_t kContextBytes = 1 << 30;
  if (!find_gpu().gpu) throw std::runtime_error(find_gpu().why_not);
  CUcontext context = nullptr;
  require_success(CALL_DRIVER(cuDevicePrimaryCtxRetain, &context, first_device()));
  std::size_t free = 0;
  std::size_t total = 0;
  CALL_DRIVER(cuCtxSetCurrent, context);
  const CUresult measured = CALL_DRIVER(cuMemGetInfo_v2, &free, &total);
  CALL_DRIVER(cuCtxSetCurrent, nullptr);
  CALL_DRIVER(cuDevicePrimaryCtxRelease_v2, first_device());
  require_success(measured);
  bytes += kSpareBytes;
  if (free < bytes) {
    throw std::runtime_error(
        fmt::format("the GPU is out of memory: it has {} MiB free, and this needs {}", free >> 20U,
                    bytes >> 20U));
  }
  if (attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_MODE) != CU_COMPUTEMODE_DEFAULT) return 1;
  return static_cast<int>(1 + (free - bytes) / (kContextBytes + bytes));
}

}  // namespace clinic::grader
