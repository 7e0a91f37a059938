#include "sim/pages.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

#include "ptx/module.hpp"

namespace clinic::sim {
namespace {

constexpr std::size_t kHugePage = 2 << 20;
// From this size on, small pages would cost more than the simulation, in faults and in TLB misses.
constexpr std::size_t kHuge = 2 * kHugePage;

// Linux aligns a mapping for huge pages only if it is made of whole ones.
std::size_t padded(std::size_t bytes) {
  return bytes < kHuge ? bytes : ptx::rounded_up(bytes, kHugePage);
}

void* map(std::size_t bytes, int sharing) {
  return mmap(nullptr, std::max<std::size_t>(bytes, 1), PROT_READ | PROT_WRITE,
              sharing | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

}  // namespace

Pages::Pages(void* memory, std::size_t bytes, bool dense) {
  if (memory == MAP_FAILED) {
    throw std::bad_alloc();
  }
  memory_ = {memory, Unmap{std::max<std::size_t>(bytes, 1)}};
  if (bytes >= kHuge) {
    madvise(memory, bytes, dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
  }
}

Pages::Pages(std::size_t bytes) : Pages(map(padded(bytes), MAP_PRIVATE), padded(bytes)) {}

Pages Pages::sparse(std::size_t bytes) { return {map(bytes, MAP_PRIVATE), bytes, false}; }

Pages Pages::shareable(std::size_t bytes) { return {map(bytes, MAP_SHARED), bytes}; }

Pages Pages::view_at(std::uint64_t address) const {
  const std::size_t bytes = memory_.get_deleter().bytes;
  return {mremap(memory_.get(), 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, address), bytes};
}

void Pages::Unmap::operator()(void* memory) const { munmap(memory, bytes); }

}  // namespace clinic::sim
