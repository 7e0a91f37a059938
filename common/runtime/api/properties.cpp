// What the simulated device says about itself.
#include <algorithm>

#include "runtime/runtime.hpp"

using namespace clinic::runtime;

namespace {

// A tick of clock() is one warp instruction, so this rate makes a wait of 1 ms about as long here.
constexpr int kNominalKilohertz = 100'000;

cudaDeviceProp properties() {
  using namespace clinic;
  cudaDeviceProp device{};
  std::ranges::copy(std::string_view("Kernel Clinic simulator"), device.name);
  device.major = 8;
  device.totalGlobalMem = sim::kDeviceBytes;
  device.totalConstMem = 64 << 10;
  device.l2CacheSize = 50 << 20;
  device.memPitch = sim::kMaxRegionBytes / 2;
  device.memoryBusWidth = 5120;
  device.textureAlignment = device.surfaceAlignment = sim::kTextureAlignment;
  device.texturePitchAlignment = sim::kTexturePitchAlignment;
  device.maxTexture1D = device.maxTexture2D[0] = 131072;
  device.maxTexture2D[1] = 65536;
  std::ranges::fill(device.maxTexture3D, 16384);
  device.persistingL2CacheMaxSize = 30 << 20;
  device.accessPolicyMaxWindowSize = 128 << 20;
  device.warpSize = sim::kLanes;
  device.multiProcessorCount = sim::kMultiprocessors;
  device.maxThreadsPerBlock = sim::kMaxThreadsPerBlock;
  device.maxThreadsPerMultiProcessor = sim::kMaxThreadsPerMultiprocessor;
  device.maxBlocksPerMultiProcessor = sim::kMaxBlocksPerMultiprocessor;
  std::ranges::copy(std::array{sim::kMaxBlock.x, sim::kMaxBlock.y, sim::kMaxBlock.z},
                    device.maxThreadsDim);
  std::ranges::copy(std::array{sim::kMaxGrid.x, sim::kMaxGrid.y, sim::kMaxGrid.z},
                    device.maxGridSize);
  device.regsPerBlock = device.regsPerMultiprocessor = 64 << 10;
  device.sharedMemPerBlock = sim::kDefaultSharedBytes;
  device.sharedMemPerBlockOptin = sim::kMaxSharedBytes;
  device.reservedSharedMemPerBlock = sim::kReservedSharedBytes;
  device.sharedMemPerMultiprocessor = sim::kMaxSharedBytes + sim::kReservedSharedBytes;
  device.asyncEngineCount = 2;
  device.canMapHostMemory = device.concurrentKernels = device.unifiedAddressing = 1;
  device.managedMemory = device.concurrentManagedAccess = device.cooperativeLaunch = 1;
  device.streamPrioritiesSupported = device.hostRegisterSupported = device.memoryPoolsSupported = 1;
  device.globalL1CacheSupported = device.localL1CacheSupported =
      device.canUseHostPointerForRegisteredMem = 1;
#if CUDART_VERSION < 13000
  device.clockRate = device.memoryClockRate = kNominalKilohertz;
  device.deviceOverlap = 1;
#endif
  return device;
}

// An attribute that is not listed is a feature that the device does not have.
u64 attribute_of(const cudaDeviceProp& device, cudaDeviceAttr attribute) {
  const std::pair<cudaDeviceAttr, u64> values[] = {
      {cudaDevAttrComputeCapabilityMajor, device.major},
      {cudaDevAttrTotalConstantMemory, device.totalConstMem},
      {cudaDevAttrL2CacheSize, device.l2CacheSize},
      {cudaDevAttrMaxPitch, device.memPitch},
      {cudaDevAttrGlobalMemoryBusWidth, device.memoryBusWidth},
      {cudaDevAttrTextureAlignment, device.textureAlignment},
      {cudaDevAttrTexturePitchAlignment, device.texturePitchAlignment},
      {cudaDevAttrMaxTexture1DWidth, device.maxTexture1D},
      {cudaDevAttrMaxTexture2DWidth, device.maxTexture2D[0]},
      {cudaDevAttrMaxTexture2DHeight, device.maxTexture2D[1]},
      {cudaDevAttrMaxPersistingL2CacheSize, device.persistingL2CacheMaxSize},
      {cudaDevAttrMaxAccessPolicyWindowSize, device.accessPolicyMaxWindowSize},
      {cudaDevAttrWarpSize, device.warpSize},
      {cudaDevAttrMultiProcessorCount, device.multiProcessorCount},
      {cudaDevAttrMaxThreadsPerBlock, device.maxThreadsPerBlock},
      {cudaDevAttrMaxThreadsPerMultiProcessor, device.maxThreadsPerMultiProcessor},
      {cudaDevAttrMaxBlocksPerMultiprocessor, device.maxBlocksPerMultiProcessor},
      {cudaDevAttrMaxBlockDimX, device.maxThreadsDim[0]},
      {cudaDevAttrMaxBlockDimY, device.maxThreadsDim[1]},
      {cudaDevAttrMaxBlockDimZ, device.maxThreadsDim[2]},
      {cudaDevAttrMaxGridDimX, device.maxGridSize[0]},
      {cudaDevAttrMaxGridDimY, device.maxGridSize[1]},
      {cudaDevAttrMaxGridDimZ, device.maxGridSize[2]},
      {cudaDevAttrMaxRegistersPerBlock, device.regsPerBlock},
      {cudaDevAttrMaxRegistersPerMultiprocessor, device.regsPerMultiprocessor},
      {cudaDevAttrMaxSharedMemoryPerBlock, device.sharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerBlockOptin, device.sharedMemPerBlockOptin},
      {cudaDevAttrReservedSharedMemoryPerBlock, device.reservedSharedMemPerBlock},
      {cudaDevAttrMaxSharedMemoryPerMultiprocessor, device.sharedMemPerMultiprocessor},
      {cudaDevAttrAsyncEngineCount, device.asyncEngineCount},
      {cudaDevAttrGpuOverlap, device.concurrentKernels},
      {cudaDevAttrCanMapHostMemory, device.canMapHostMemory},
      {cudaDevAttrConcurrentKernels, device.concurrentKernels},
      {cudaDevAttrUnifiedAddressing, device.unifiedAddressing},
      {cudaDevAttrManagedMemory, device.managedMemory},
      {cudaDevAttrConcurrentManagedAccess, device.concurrentManagedAccess},
      {cudaDevAttrCooperativeLaunch, device.cooperativeLaunch},
      {cudaDevAttrStreamPrioritiesSupported, device.streamPrioritiesSupported},
      {cudaDevAttrHostRegisterSupported, device.hostRegisterSupported},
      {cudaDevAttrMemoryPoolsSupported, device.memoryPoolsSupported},
      {cudaDevAttrClockRate, kNominalKilohertz},
      {cudaDevAttrMemoryClockRate, kNominalKilohertz},
  };
  const auto* found = std::ranges::find(values, attribute, &std::pair<cudaDeviceAttr, u64>::first);
  return found == std::end(values) ? 0 : found->second;
}

}  // namespace

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  return api_without_device("cudaGetDeviceProperties",
                            [&](Runtime& /*runtime*/, HostCall& /*call*/) {
                              require_device(device);
                              give(prop, properties());
                            });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device) {
  return api_without_device(__func__, [&](Runtime& /*runtime*/, HostCall& /*call*/) {
    require_device(device);
    require(attr > 0 && attr < cudaDevAttrMax, "there is no such attribute");
    give(value, static_cast<int>(attribute_of(properties(), attr)));
  });
}
