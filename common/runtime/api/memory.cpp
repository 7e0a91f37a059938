// Allocating, freeing and asking about memory.
#include "checks/host_memory.hpp"
#include "runtime/allocation.hpp"

using namespace clinic::runtime;

namespace {

size_t pitch_for(size_t width) {
  return clinic::ptx::rounded_up(width, clinic::sim::kPitchAlignment);
}

cudaError_t allocation(const char* name, void** result, Region::Kind kind, size_t bytes,
                       bool flags_are_known = true) {
  return api(name, [&](Runtime& runtime, HostCall& call) {
    require(flags_are_known, "the flags are unknown");
    allocate(runtime, call, result, kind, bytes);
  });
}

// Advice about where managed memory should be changes no value.
cudaError_t advice(const char* name, const void* pointer, size_t bytes) {
  return api(name, [&](Runtime& runtime, HostCall& /*call*/) {
    const Region* region = runtime.region_near(pointer);
    require(region != nullptr && !region->freed && region->kind == Region::Kind::managed &&
                region->holds(address_of(pointer), bytes),
            "the range is not inside an allocation from cudaMallocManaged");
  });
}

}  // namespace

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  return allocation(__func__, devPtr, Region::Kind::device, size);
}
cudaError_t cudaMallocHost(void** ptr, size_t size) {
  return allocation(__func__, ptr, Region::Kind::pinned, size);
}

cudaError_t cudaHostAlloc(void** pHost, size_t size, unsigned flags) {
  return allocation(
      __func__, pHost, Region::Kind::pinned, size,
      flags <= (cudaHostAllocPortable | cudaHostAllocMapped | cudaHostAllocWriteCombined));
}

cudaError_t cudaMallocManaged(void** devPtr, size_t size, unsigned flags) {
  return allocation(__func__, devPtr, Region::Kind::managed, size,
                    flags == cudaMemAttachGlobal || flags == cudaMemAttachHost);
}

cudaError_t cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height) {
  return api(__func__, [&](Runtime& runtime, HostCall& call) {
    give(pitch, pitch_for(width));
    allocate(runtime, call, devPtr, Region::Kind::device, *pitch * height);
  });
}

cudaError_t cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent) {
  return api(__func__, [&](Runtime& runtime, HostCall& call) {
    give(pitchedDevPtr,
         cudaPitchedPtr{nullptr, pitch_for(extent.width), extent.width, extent.height});
    allocate(runtime, call, &pitchedDevPtr->ptr, Region::Kind::device,
             pitchedDevPtr->pitch * extent.height * extent.depth);
  });
}

cudaError_t cudaFree(void* devPtr) {
  return api(__func__, [&](Runtime& runtime, HostCall& call) {
    free_memory(runtime, call, devPtr, {Region::Kind::device, Region::Kind::managed});
  });
}

cudaError_t cudaFreeHost(void* ptr) {
  return api(__func__, [&](Runtime& runtime, HostCall& call) {
    free_memory(runtime, call, ptr, {Region::Kind::pinned});
  });
}

cudaError_t cudaHostRegister(void* ptr, size_t size, unsigned /*flags*/) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    const u64 start = address_of(ptr);
    for (const Region* region : runtime.device.memory.live_regions()) {
      require(start >= region->address + region->size || region->address >= start + size,
              "the memory is CUDA's already",
              region->kind == Region::Kind::registered ? cudaErrorHostMemoryAlreadyRegistered
                                                       : cudaErrorInvalidValue);
    }
    require(size != 0 && clinic::checks::usable_host_bytes(start, size) == size,
            "the range is not inside a host buffer");
    if (size > clinic::sim::kMaxRegionBytes) {
      throw Unsupported{"registering 4 GiB or more"};
    }
    runtime.device.memory.adopt(ptr, size);
  });
}

cudaError_t cudaHostUnregister(void* ptr) {
  return api(__func__, [&](Runtime& runtime, HostCall& call) {
    Region& region =
        region_to_free(runtime, call, ptr, {Region::Kind::registered},
                       runtime.region_near(ptr) == nullptr ? cudaErrorHostMemoryNotRegistered
                                                           : cudaErrorInvalidValue);
    runtime.wait_for_device();
    runtime.release(region, call);
  });
}

cudaError_t cudaHostGetDevicePointer(void** pDevice, void* pHost, unsigned /*flags*/) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    const Region* region = runtime.region_near(pHost);
    require(region != nullptr && region->is_host_visible() && !region->freed,
            "the memory is not pinned");
    give(pDevice, pHost);
  });
}

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* attributes, const void* ptr) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    const Region* region = runtime.region_near(ptr);
    void* const pointer = pointer_to(address_of(ptr));
    cudaPointerAttributes found{cudaMemoryTypeUnregistered, cudaInvalidDeviceId, nullptr, pointer};
    if (region != nullptr && !region->freed && region->holds(address_of(ptr), 1)) {
      found = {cudaMemoryTypeDevice, 0, pointer, nullptr};
      if (region->is_host_visible()) {
        found = {region->kind == Region::Kind::managed ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
                 0, pointer, pointer};
      }
    }
    give(attributes, found);
  });
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  return api(__func__, [&](Runtime& runtime, HostCall& /*call*/) {
    give(free, clinic::sim::kDeviceBytes - runtime.allocated_bytes);
    give(total, clinic::sim::kDeviceBytes);
  });
}

#if CUDART_VERSION >= 13000
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation /*location*/,
                                 unsigned /*flags*/, cudaStream_t /*stream*/) {
  return advice(__func__, devPtr, count);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/,
                          cudaMemLocation /*location*/) {
  return advice(__func__, devPtr, count);
}
#else
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, int /*dstDevice*/,
                                 cudaStream_t /*stream*/) {
  return advice(__func__, devPtr, count);
}

cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise /*advice*/,
                          int /*device*/) {
  return advice(__func__, devPtr, count);
}
#endif

cudaError_t cudaStreamAttachMemAsync(cudaStream_t /*stream*/, void* devPtr, size_t length,
                                     unsigned /*flags*/) {
  return advice(__func__, devPtr, length);
}
