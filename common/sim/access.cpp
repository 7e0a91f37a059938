#include "sim/access.hpp"

#include <algorithm>

#include "sim/regular.hpp"

namespace clinic::sim {
namespace {

// A GPU maps memory in large pages, so a small overrun usually goes unnoticed there. It is refused
// here, and the kernel goes on; further out, the launch ends as it would on a GPU.
constexpr u64 kSilentOverrun = 1 << 20;

Frame* frame_at(const Context& context, u64 address) {
  Frame* frame = &context.frame;
  while (frame != nullptr && frame->depth != (address - kLocalWindow) >> kLocalShift) {
    frame = frame->caller;
  }
  return frame;
}

// Checks all lanes at once. The largest offset and the union of their bits decide bounds and
// alignment. Returns the largest, or ~0 if some offset is misaligned or needs more than 32 bits.
template <class Address>
u32 to_offsets(const Address* __restrict addresses, Address shift, Mask lanes, u32 width,
               u32* __restrict offsets) {
  u32 largest = 0;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    const Address offset = addresses[lane] + shift;
    const u32 low = static_cast<u32>(offset);
    const u32 excess = static_cast<u32>(u64{offset} >> 32) | (low & (width - 1));
    const u32 counts = (lanes & kLaneBits[lane]) != 0 ? ~u32{0} : 0;
    offsets[lane] = low & counts;
    largest = std::max(largest, (low | (excess != 0 ? ~u32{0} : 0)) & counts);
  }
  return largest;
}

class Addresses {
 public:
  Addresses(const Request& request, const void* lanes) : request_(request), lanes_(lanes) {}

  u64 operator[](u32 lane) const {
    return request_.base.width == Width::wide
               ? full_address(static_cast<const u64*>(lanes_)[lane], request_.offset)
               : full_address(static_cast<const u32*>(lanes_)[lane], request_.offset);
  }

  [[nodiscard]] Regular regular(const Context& context) const {
    return request_.base.width == Width::wide
               ? find_regular(context, static_cast<const u64*>(lanes_), request_.offset,
                              request_.width)
               : find_regular(context, static_cast<const u32*>(lanes_), request_.offset,
                              request_.width);
  }

  u32 into(const Region& region, Mask lanes, u32* offsets) const {
    const u64 shift = request_.offset - region.address;
    return request_.base.width == Width::wide
               ? to_offsets<u64>(static_cast<const u64*>(lanes_), shift, lanes, request_.width,
                                 offsets)
               : to_offsets<u32>(static_cast<const u32*>(lanes_), shift, lanes, request_.width,
                                 offsets);
  }

 private:
  const Request& request_;
  const void* lanes_;
};

void refuse(const Step& step, const Context& context, const Fault& fault) {
  context.executor.announce<&Observer::on_fault>(context.place(step), fault);
  if (fault.kind == Fault::misaligned) {
    context.stop(Outcome::misaligned_address, step, fault.lanes);
  }
  if (fault.region == nullptr || fault.address - fault.region->address + kSilentOverrun >
                                     fault.region->size + 2 * kSilentOverrun) {
    context.stop(Outcome::illegal_address, step, fault.lanes);
  }
}

// The slow way, lane by lane. Sets access.lanes, and returns the lanes that belong elsewhere.
[[gnu::noinline]] Mask sort_out(const Step& step, const Context& context,
                                const Addresses& addresses, Mask left, Access& access) {
  const Region* region = access.region;
  Mask elsewhere = 0;
  Fault fault{.region = region, .width = access.width, .intent = access.intent};
  access.offsets = {};
  access.lanes = access.end = 0;
  for (const u32 lane : LanesOf(left)) {
    const u64 address = addresses[lane];
    if (region_near(context, address) != region) {
      elsewhere |= lane_bit(lane);
    } else if (region == nullptr || region->freed || !region->holds(address, access.width) ||
               address % access.width != 0) {
      fault.lanes |= lane_bit(lane);
      fault.addresses[lane] = address;
    } else {
      access.lanes |= lane_bit(lane);
      access.offsets[lane] = address - region->address;
      access.end = std::max(access.end, access.offsets[lane] + access.width);
    }
  }
  if (fault.lanes != 0) {
    fault.address = addresses[first_lane(fault.lanes)];
    if (region == nullptr || region->freed) {
      fault.kind = region == nullptr ? Fault::no_region : Fault::freed;
    } else if (fault.address % access.width != 0) {
      fault.kind = Fault::misaligned;
    }
    refuse(step, context, fault);
  }
  return elsewhere;
}

// Each lane has its own copy of a frame's memory.
void spread_over_lanes(const Frame& frame, Access& access) {
  const u32 stride = frame.routine->frame_bytes;
  for (u32 lane = 0; lane < kLanes; ++lane) {
    access.offsets[lane] += lane * stride;
  }
  access.end += (kLanes - 1) * stride;
}

void note_region(Context& context, Access& access) {
  Region& region = *access.region;
  if (region.kind == Region::Kind::local) {
    return spread_over_lanes(*frame_at(context, region.address), access);
  }
  if (access.intent == Intent::read) {
    access.undisturbed |= context.executor.leaves_alone(region);
    return;
  }
  if (region.kind > Region::Kind::constant) {
    return;
  }
  const u64 launch = context.executor.launch->number;
  context.block.wrote_global = true;
  if (region.written_in != launch) {  // Through a pointer that could not be traced beforehand.
    context.executor.require_serial_run();
    region.written_in = launch;
  }
}

CLINIC_VECTORIZED Mask locate_lanes(const Step& step, Context& context, const Request& request,
                                    const void* addresses, Mask left, Access& access) {
  access.width = request.width;
  access.intent = request.intent;
  access.strength = request.strength;
  access.undisturbed = request.undisturbed;
  access.observes = request.observes;
  access.lanes = left;
  access.pattern = Pattern::scattered;
  if (request.in_frame) {
    access.region = &context.frame.local;
    access.offsets.fill(request.offset);
    access.end = request.offset + request.width;
    spread_over_lanes(context.frame, access);
    return 0;
  }
  const Addresses lanes(request, addresses);
  if (const Regular place = left == kAllLanes ? lanes.regular(context) : Regular{};
      place.region != nullptr) {
    place.describe(access);
    note_region(context, access);
    return 0;
  }
  Region* const region = access.region = region_near(context, lanes[first_lane(left)]);
  const bool usable =
      region != nullptr && !region->freed && (region->address & (request.width - 1)) == 0;
  const u64 end =
      usable ? u64{lanes.into(*region, left, access.offsets.data())} + request.width : 0;
  Mask elsewhere = 0;
  if (usable && end <= region->size) [[likely]] {
    access.end = end;
  } else {
    elsewhere = sort_out(step, context, lanes, left, access);
  }
  if (access.lanes != 0) {
    note_region(context, access);
  }
  return elsewhere;
}

}  // namespace

std::array<u8, Access::kMaxWidth> Access::stored(u32 lane) const {
  std::array<u8, kMaxWidth> bytes{};
  const std::size_t each = width / values.size();
  for (std::size_t nth = 0; nth < values.size(); ++nth) {
    const u64 value = operands->read(values[nth], lane);
    std::memcpy(&bytes.at(nth * each), &value, each);
  }
  return bytes;
}

Region* local_region_near(const Context& context, u64 address) {
  Frame* frame = frame_at(context, address);
  return frame == nullptr ? nullptr : &frame->local;
}

Mask locate(const Step& step, Context& context, const Request& request, const void* addresses,
            Mask left, Access& access) {
  return locate_lanes(step, context, request, addresses, left, access);
}

void note_poll(const Step& step, Context& context, const Access& access) {
  const u32 offset = access.offsets[first_lane(access.lanes)];
  const u64 seen =
      load_bits(access.region->data + offset, std::min<u32>(access.width, sizeof(u64)));
  u64& digest = context.warp.polled;
  digest = ((((digest + seen) * kMix + offset) * kMix + access.lanes) * kMix + step.id) << 1 | 1;
}

Region* region_holding(const Context& context, u64 address, u64 bytes) {
  Region* region = region_near(context, address);
  return region != nullptr && !region->freed && region->holds(address, bytes) ? region : nullptr;
}

}  // namespace clinic::sim
