#include "runtime/allocation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "checks/lifetimes.hpp"

namespace clinic::runtime {

void allocate(Runtime& runtime, HostCall& call, void** result, Region::Kind kind, u64 bytes) {
  give(result, nullptr);
  runtime.captures.forbid_unsafe_call();
  if (bytes == 0) {
    return;
  }
  if (bytes > sim::kDeviceBytes - runtime.allocated_bytes) {
    throw Failure{cudaErrorMemoryAllocation, std::nullopt,
                  static_cast<sim::s64>(bytes) < 0
                      ? fmt::format("its size is {}: a product of ints may have overflowed",
                                    static_cast<sim::s64>(bytes))
                      : fmt::format("it asks for {} bytes, and the device has {} free", bytes,
                                    sim::kDeviceBytes - runtime.allocated_bytes)};
  }
  if (bytes > sim::kMaxRegionBytes) {
    throw Unsupported{"an allocation of 4 GiB or more"};
  }
  const Region& region = runtime.device.memory.allocate(kind, bytes);
  runtime.allocated_bytes += kind == Region::Kind::device ? bytes : 0;
  runtime.book.histories[region.address] = {.allocator = call.name, .allocated = call.site()};
  if (runtime.tracer) {
    runtime.tracer->note_allocation(call, region);
  }
  *result = pointer_to(region.address);
}

Region& region_to_free(Runtime& runtime, HostCall& call, const void* pointer,
                       std::initializer_list<Region::Kind> kinds, cudaError_t otherwise) {
  Region* region = runtime.region_near(pointer);
  const bool suits = region != nullptr && region->variable == nullptr &&
                     std::ranges::count(kinds, region->kind) != 0;
  if (auto finding = checks::check_free(runtime.book, call, region, address_of(pointer), suits)) {
    throw Failure{otherwise, std::move(finding)};
  }
  return *region;
}

void free_memory(Runtime& runtime, HostCall& call, const void* pointer,
                 std::initializer_list<Region::Kind> kinds) {
  if (pointer != nullptr) {
    Region& region = region_to_free(runtime, call, pointer, kinds);
    runtime.captures.forbid_unsafe_call();
    if (std::string_view(runtime.book.history(region).allocator) != kOrderedAllocator) {
      runtime.wait_for_device();
    }
    runtime.release(region, call);
  }
}

}  // namespace clinic::runtime
