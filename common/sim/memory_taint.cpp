#include "sim/memory_taint.hpp"

#include "sim/executor.hpp"

namespace clinic::sim {
namespace {

// Writing an array from its start only moves its defined prefix, unless other cores share that.
void define_halves(const Context& context, const Access& access) {
  Definedness& defined = access.region->defined;
  const bool is_ours = !access.region->is_global() || !context.executor.runs_beside_others();
  for (const u32 offset : {access.offsets[0], access.offsets[kHalfWarp]}) {
    if (is_ours && offset <= defined.prefix()) {
      defined.set(offset, kHalfWarp * access.width, kDefined);
    } else {
      for (u32 at = 0; at < kHalfWarp * access.width; at += kHalfWarp) {
        std::memset(defined.marks() + offset + at, kDefined, kHalfWarp);
      }
    }
  }
}

template <class Word>
void define_each(const Access& access, Mark* marks) {
  for (const u32 lane : LanesOf(access.lanes)) {
    const Word defined = ~Word{0};
    std::memcpy(marks + access.offsets[lane], &defined, sizeof defined);
  }
}

}  // namespace

Taint taint_in_memory(const Step& step, const Context& context, const Access& access, u32 skip,
                      u32 bytes) {
  const Definedness& defined = access.region->defined;
  Taint taint;
  if (access.end <= defined.prefix()) {
    return taint;
  }
  for (const u32 lane : LanesOf(access.lanes)) {
    const u32 offset = access.offsets[lane] + skip;
    if (defined.at(offset) != kDefined &&
        std::memchr(defined.marks() + offset, kDefined, bytes) == nullptr) {
      taint.lanes |= lane_bit(lane);
    }
  }
  if (taint.lanes != 0) {
    const u32 lane = first_lane(taint.lanes);
    const u32 offset = access.offsets[lane] + skip;
    taint.origin = defined.at(offset);
    if (taint.origin == kNeverWritten) {
      // Each lane has its own copy of a frame's memory.
      const u64 copy =
          access.region->kind == Region::Kind::local ? defined.size() / kLanes * lane : 0;
      taint.origin = new_origin(
          context, step, lane, {.region = *access.region, .offset = offset - copy, .width = bytes});
    }
    taint.computed = context.executor.device.origin(taint.origin).from_shuffle;
  }
  return taint;
}

void mark_stored(const Step& step, Context& context, const Access& access, u32 skip, u32 bytes,
                 Taint taint) {
  Region& region = *access.region;
  if (access.end > region.defined.prefix()) {
    Mark* const marks = region.defined.marks() + skip;
    if (access.pattern == Pattern::consecutive && bytes == access.width) {
      define_halves(context, access);
    } else if (bytes == sizeof(u32)) {
      define_each<u32>(access, marks);
    } else if (bytes == sizeof(u64)) {
      define_each<u64>(access, marks);
    } else {
      for (const u32 lane : LanesOf(access.lanes)) {
        std::memset(marks + access.offsets[lane], kDefined, bytes);
      }
    }
    if (region.kind == Region::Kind::local) {
      region.defined.extend_prefix();
    }
  }
  taint.lanes &= access.lanes;
  if (taint.lanes == 0 || region.kind == Region::Kind::parameters) [[likely]] {
    return;
  }
  if (region.is_global()) {
    if (taint.computed) {
      return announce_use(step, context, taint, Use::result);
    }
    if (region.is_host_visible()) {  // The host's later writes could not clear the mark.
      return;
    }
    context.executor.require_serial_run();
  }
  for (const u32 lane : LanesOf(taint.lanes)) {
    region.defined.set(access.offsets[lane] + skip, bytes, taint.origin);
  }
}

}  // namespace clinic::sim
