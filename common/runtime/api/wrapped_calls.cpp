// The linker sends the program's own calls of free, delete, memset, memcpy and memmove here.
#include <fmt/format.h>

#include <csignal>
#include <cstdio>

#include "checks/host_memory.hpp"
#include "checks/lifetimes.hpp"
#include "runtime/crashes.hpp"
#include "runtime/runtime.hpp"

using namespace clinic::runtime;

namespace {

// True if the pointer is CUDA's, and so must not reach the host's allocator.
bool refuse_host_free(const char* name, void* pointer) {
  if (address_of(pointer) < clinic::sim::kGlobalStart ||
      address_of(pointer) >= clinic::sim::kGlobalEnd) {
    return false;
  }
  api_without_device(name, [&](Runtime& runtime, HostCall& call) {
    runtime.book.log.add(*clinic::checks::check_free(
        runtime.book, call, runtime.region_near(pointer), address_of(pointer), false));
  });
  return true;
}

// AddressSanitizer could check these calls itself, but would then check the simulator's too.
void require_room(const char* call, const char* verb, const void* buffer, std::size_t bytes) {
  const u64 room = clinic::checks::bytes_before_redzone(address_of(buffer), bytes);
  if (room == bytes) {
    return;
  }
  Runtime& runtime = Runtime::get();
  const std::scoped_lock lock(runtime.mutex);
  runtime.book.log.add(host_crash(
      fmt::format("{} {} {} bytes, but the host buffer has only {}", call, verb, bytes, room),
      "the size is the number of elements times sizeof of one element"));
  runtime.write_record();
  std::fflush(nullptr);
  std::signal(SIGABRT, SIG_DFL);
  std::abort();
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C" {

void __wrap_free(void* pointer) {
  if (!refuse_host_free("free", pointer)) {
    std::free(pointer);
  }
}

void __wrap__ZdlPvm(void* pointer, size_t /*size*/) {
  if (!refuse_host_free("delete", pointer)) {
    operator delete(pointer);
  }
}

void __wrap__ZdaPv(void* pointer) {
  if (!refuse_host_free("delete[]", pointer)) {
    operator delete[](pointer);
  }
}

void* __wrap_memset(void* to, int value, std::size_t bytes) {
  require_room("memset", "writes", to, bytes);
  return std::memset(to, value, bytes);
}

void* __wrap_memcpy(void* to, const void* from, std::size_t bytes) {
  require_room("memcpy", "writes", to, bytes);
  require_room("memcpy", "reads", from, bytes);
  return std::memcpy(to, from, bytes);
}

void* __wrap_memmove(void* to, const void* from, std::size_t bytes) {
  require_room("a copy on the host", "writes", to, bytes);
  require_room("a copy on the host", "reads", from, bytes);
  return std::memmove(to, from, bytes);
}
}
// NOLINTEND(bugprone-reserved-identifier)
