// The device itself: choosing it, waiting for it, resetting it, and its limits.
#include "runtime/runtime.hpp"

using namespace clinic::runtime;

namespace {

unsigned device_flags = cudaDeviceMapHost;

// Only the heap's limit has an effect; the others are kept to be read back.
size_t& limit_of(Runtime& runtime, cudaLimit limit) {
  static std::array<size_t, cudaLimitPersistingL2CacheSize + 1> limits{1024, 8650752, 0, 0,
                                                                       2048, 64,      0};
  require(limit < limits.size(), "there is no such limit", cudaErrorUnsupportedLimit);
  return limit == cudaLimitMallocHeapSize ? runtime.device.heap_limit : limits.at(limit);
}

}  // namespace

cudaError_t cudaGetDeviceCount(int* count) {
  return api_without_device(__func__,
                            [&](Runtime& /*runtime*/, HostCall& /*call*/) { give(count, 1); });
}

cudaError_t cudaGetDevice(int* device) {
  return api_without_device(__func__,
                            [&](Runtime& /*runtime*/, HostCall& /*call*/) { give(device, 0); });
}

cudaError_t cudaSetDevice(int device) {
  return api_without_device(
      __func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) { require_device(device); });
}

cudaError_t cudaChooseDevice(int* device, const cudaDeviceProp* /*prop*/) {
  return cudaGetDevice(device);
}

cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice) {
  return api_without_device(__func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) {
    require_device(device);
    require_device(peerDevice);
    give(canAccessPeer, 0);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned /*flags*/) {
  return api(__func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) {
    require_device(peerDevice);
    require(false, "a device is not its own peer", cudaErrorPeerAccessUnsupported);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return api(__func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) {
    require_device(peerDevice);
    require(false, "a device is not its own peer", cudaErrorPeerAccessNotEnabled);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return api(__func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) {
    require(flags <= cudaDeviceMask, "the flags are unknown");
    device_flags = flags | cudaDeviceMapHost;
  });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return api(__func__,
             [&](Runtime& /*runtime*/, HostCall& /*call*/) { give(flags, device_flags); });
}

cudaError_t cudaDeviceSynchronize() {
  return api(__func__, [](Runtime& runtime, HostCall& /*call*/) {
    runtime.captures.forbid_unsafe_call();
    runtime.wait_for_device();
  });
}

cudaError_t cudaDeviceReset() {
  return api_without_device(__func__, [](Runtime& runtime, HostCall& call) {
    runtime.streams.host_waits_for(runtime.streams.everything());
    runtime.pass_on_printed();
    runtime.errors.reset_device();
    runtime.arrays.all.clear();
    runtime.device.textures.clear();
    for (Region* region : std::vector(runtime.device.memory.live_regions())) {
      if (region->variable == nullptr) {
        runtime.release(*region, call);
      }
    }
    runtime.device.heap_used = 0;
    for (const Module& module : runtime.modules.all) {
      if (module.image) {
        module.image->reset_variables();
      }
    }
  });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return api(__func__,
             [&](Runtime& runtime, HostCall& /*call*/) { limit_of(runtime, limit) = value; });
}

cudaError_t cudaDeviceGetLimit(size_t* pValue, cudaLimit limit) {
  return api(__func__,
             [&](Runtime& runtime, HostCall& /*call*/) { give(pValue, limit_of(runtime, limit)); });
}

cudaError_t cudaRuntimeGetVersion(int* runtimeVersion) {
  return api_without_device(__func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) {
    give(runtimeVersion, CUDART_VERSION);
  });
}

cudaError_t cudaDriverGetVersion(int* driverVersion) {
  return cudaRuntimeGetVersion(driverVersion);
}

cudaError_t cudaGetLastError() {
  cudaError_t last = cudaSuccess;
  api_without_device(
      __func__, [&](Runtime& runtime, HostCall& /*call*/) { last = runtime.errors.look(true); });
  return last;
}

cudaError_t cudaPeekAtLastError() {
  cudaError_t last = cudaSuccess;
  api_without_device(
      __func__, [&](Runtime& runtime, HostCall& /*call*/) { last = runtime.errors.look(false); });
  return last;
}

// Preferences and markers, which change no result on a GPU either.
cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache /*cacheConfig*/) { return cudaSuccess; }
cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig /*config*/) { return cudaSuccess; }
cudaError_t cudaCtxResetPersistingL2Cache() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStart() { return cudaSuccess; }
extern "C" cudaError_t cudaProfilerStop() { return cudaSuccess; }
