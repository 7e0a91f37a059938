// Other ways to launch a kernel, and questions about one.
#include "runtime/launching.hpp"

using namespace clinic::runtime;

cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                        size_t sharedMem, cudaStream_t stream) {
  return api(__func__, [&](Runtime& runtime, HostCall& call) {
    launch(runtime, call, func, {gridDim, blockDim, sharedMem, stream, true}, args);
  });
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args) {
  return api("cudaLaunchKernelEx", [&](Runtime& runtime, HostCall& call) {
    Configuration configuration{config->gridDim, config->blockDim, config->dynamicSmemBytes,
                                config->stream};
    for (const cudaLaunchAttribute& attribute : std::span(config->attrs, config->numAttrs)) {
      if (attribute.id == cudaLaunchAttributeClusterDimension) {
        throw Unsupported{"thread block clusters"};
      }
      // The other attributes allow or advise; running the kernel in its turn honours them all.
      configuration.cooperative |=
          attribute.id == cudaLaunchAttributeCooperative && attribute.val.cooperative != 0;
    }
    launch(runtime, call, func, configuration, args);
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    const KnownKernel known = kernel_at(runtime, func);
    const u64 bound = known.kernel.function->max_threads;
    cudaFuncAttributes attributes{};
    attributes.sharedSizeBytes = known.kernel.shared_bytes;
    attributes.localSizeBytes = known.kernel.routines.front()->addressable_bytes;
    attributes.maxThreadsPerBlock =
        static_cast<int>(bound == 0 ? clinic::sim::kMaxThreadsPerBlock : bound);
    attributes.numRegs = 32;  // The most that never limit occupancy.
    attributes.ptxVersion = attributes.binaryVersion = 80;
    attributes.maxDynamicSharedSizeBytes = static_cast<int>(known.dynamic_shared_limit());
    attributes.preferredShmemCarveout = cudaSharedmemCarveoutDefault;
    give(attr, attributes);
  });
}

cudaError_t cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    const KnownKernel known = kernel_at(runtime, func);
    if (attr == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && known.kernel.shared_bytes + value <= clinic::sim::kMaxSharedBytes,
              "a block cannot have that much shared memory");
      known.symbol.dynamic_shared_limit = value;
    } else if (attr != cudaFuncAttributePreferredSharedMemoryCarveout) {
      throw Unsupported{"thread block clusters"};
    }
  });
}

cudaError_t cudaFuncSetCacheConfig(const void* func, cudaFuncCache /*cacheConfig*/) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) { kernel_at(runtime, func); });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned /*flags*/) {
  return api("cudaOccupancyMaxActiveBlocksPerMultiprocessor", [&](Runtime& runtime,
                                                                  HostCall& /*call*/) {
    require(blockSize > 0, "the block size is not positive");
    give(numBlocks, kernel_at(runtime, func).blocks_per_multiprocessor(blockSize, dynamicSMemSize));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                          int blockSize, size_t dynamicSMemSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(numBlocks, func, blockSize,
                                                                dynamicSMemSize, 0);
}
