// From a warp's addresses to regions and offsets.
#pragma once

#include "sim/executor.hpp"
#include "sim/memory_taint.hpp"

namespace clinic::sim {

// How an instruction reaches memory.
struct Request {
  Slot base;
  u64 offset = 0;         // Includes the window of the instruction's space.
  bool in_frame = false;  // `offset` is into the frame, and is known to be valid.
  u32 width = 0;
  Intent intent = Intent::read;
  Strength strength = Strength::weak;
  bool undisturbed = false;
  bool observes = false;

  // For 64-bit addresses that the instruction works out itself.
  static Request at_full_addresses(u32 width, Intent intent) {
    return {.base = {.width = Width::wide}, .width = width, .intent = intent};
  }
};

// Describes in `access` the lanes of `left` that fall in the same region as the first of them, and
// returns those that remain. Lanes whose access cannot be made are announced and left out; if a GPU
// would fault on them, the launch ends. `addresses` is laid out like the request's base.
Mask locate(const Step& step, Context& context, const Request& request, const void* addresses,
            Mask left, Access& access);

// Announces each region's part of the access and then calls `visit` with it. Returns the lanes
// that were refused.
template <class Visit>
Mask for_each_access(const Step& step, Context& context, const Request& request,
                     const void* addresses, std::span<const Slot> values, Visit visit) {
  Mask refused = context.lanes;
  Access access;
  access.operands = &context.operands;
  access.values = values;
  for (Mask left = context.lanes; left != 0;) {
    left = locate(step, context, request, addresses, left, access);
    if (access.lanes != 0) {
      if (access.region->kind != Region::Kind::local) {
        context.executor.announce_access(context.place(step), access);
      }
      visit(access);
      refused &= ~access.lanes;
    }
  }
  return refused;
}

// The same, at the addresses in the request's base register.
template <class Visit>
Mask for_each_access(const Step& step, Context& context, const Request& request,
                     std::span<const Slot> values, Visit visit) {
  if (context.warp.tainted) {
    use_register(step, context, request.base, Use::address);
  }
  return for_each_access(step, context, request, context.operands.at(request.base), values, visit);
}

// Notes what an atomic or volatile read saw, so that a loop which only waits can be recognized.
void note_poll(const Step& step, Context& context, const Access& access);

// The region that holds all of [address, address + bytes), for a thread of the context; or null.
Region* region_holding(const Context& context, u64 address, u64 bytes);

}  // namespace clinic::sim
