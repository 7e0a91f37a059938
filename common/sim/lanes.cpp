#include "sim/lanes.hpp"

namespace clinic::sim {
namespace {

template <class T>
CLINIC_VECTORIZED void blend(T* __restrict into, const T* __restrict from, Mask lanes) {
#pragma GCC unroll 8
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const T idle = (lanes & kLaneBitsIn<T>[lane]) == 0 ? ~T{0} : 0;
    into[lane] = (from[lane] & ~idle) | (into[lane] & idle);
  }
}

}  // namespace

void Operands::merge(Slot slot, const void* from, Mask lanes) const {
  if (slot.width == Width::narrow) {
    blend(at<u32>(slot), static_cast<const u32*>(from), lanes);
  } else if (slot.width == Width::wide) {
    blend(at<u64>(slot), static_cast<const u64*>(from), lanes);
  } else {
    *at<Mask>(slot) = (*at<Mask>(slot) & ~lanes) | (load_as<Mask>(from) & lanes);
  }
}

}  // namespace clinic::sim
