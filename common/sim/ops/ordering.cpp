#include "sim/ops/ordering.hpp"

namespace clinic::sim {

Ordering take_ordering(Binder& binder) {
  Ordering ordering;
  ordering.device_wide = !binder.take("cta");
  binder.ignore({"gl", "gpu", "sys", "weak"});
  ordering.releases = binder.take_any({"release", "acq_rel", "sc"}).has_value();
  if (ordering.releases || binder.take_any({"relaxed", "acquire"})) {
    ordering.strength = ordering.atomic_strength();
  } else if (binder.take("volatile")) {
    ordering.strength = Strength::is_volatile;
  }
  return ordering;
}

bool take_cache_hints(Binder& binder) {
  binder.ignore({"ca", "cg", "cs", "cv", "lu", "nc", "wb", "wt", "L1::evict_normal",
                 "L1::evict_unchanged", "L1::evict_first", "L1::evict_last", "L1::no_allocate",
                 "L2::evict_normal", "L2::evict_last", "L2::64B", "L2::128B", "L2::256B"});
  return binder.take("L2::cache_hint");
}

}  // namespace clinic::sim
