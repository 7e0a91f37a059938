// tex, tld4, suld and sust. Texels are reached like any global memory, so every check sees them.
#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "sim/binder.hpp"
#include "sim/ops/transfer.hpp"

namespace clinic::sim {
namespace {

// The operands are the object, a layer if there are layers, and then the coordinates.
struct Geometry {
  u32 dimensions = 0;
  bool layered = false;
  bool cube = false;

  [[nodiscard]] u32 first_coordinate() const { return layered ? 2 : 1; }
  [[nodiscard]] u32 operands() const {
    return 1 + std::bit_ceil(dimensions + (layered ? 1 : 0));  // Three are padded to four.
  }
};

Geometry take_geometry(Binder& binder) {
  constexpr Geometry kGeometries[] = {
      {1}, {2}, {3}, {1, true}, {2, true}, {3, false, true}, {3, true, true}};
  const Geometry geometry =
      kGeometries[binder.take_one({"1d", "2d", "3d", "a1d", "a2d", "cube", "acube"})];
  binder.input(0, Width::wide);
  for (u32 nth = 1; nth < geometry.first_coordinate() + geometry.dimensions; ++nth) {
    binder.input(nth, Width::narrow);
  }
  return geometry;
}

// Calls `visit` with each object that the lanes name, and a context of just those lanes.
template <class Visit>
void for_each_texture(const Step& step, Context& context, const Geometry& geometry, Visit visit) {
  for (u32 nth = 0; nth < geometry.first_coordinate() + geometry.dimensions; ++nth) {
    use_register(step, context, step.inputs[nth], Use::address);
  }
  const auto& textures = context.executor.device.textures;
  for_each_value(context, step.inputs[0], [&](u64 handle, Mask lanes) {
    Context part = context;
    part.lanes = lanes;
    const auto found = textures.find(handle);
    if (found == textures.end()) {
      context.stop(Outcome::illegal_address, step, part.lanes,
                   "a kernel uses a texture or surface object that was never created, or has been "
                   "destroyed");
    }
    visit(found->second, part);
  });
}

// For each channel, or for tld4 each texel, a register's bits in each lane.
using Fetched = std::array<PerLane<u32>, 4>;

// Reads one texel for each of the lanes. Those whose access is refused keep what they had.
Taint read_texels(const Step& step, Context context, const Texture& texture, Mask lanes,
                  const PerLane<u64>& addresses, Fetched& values) {
  context.lanes = lanes;
  for (const u32 lane : LanesOf(lanes)) {
    if (addresses[lane] == kOnBorder) {
      context.lanes &= ~lane_bit(lane);
      for (u32 channel = 0; channel < texture.channels; ++channel) {
        values[channel][lane] = border_value(texture, channel);
      }
    }
  }
  Taint taint;
  const Request request = Request::at_full_addresses(texture.texel_bytes(), Intent::read);
  for_each_access(step, context, request, addresses.data(), {}, [&](const Access& access) {
    for (u32 channel = 0; channel < texture.channels; ++channel) {
      for (const u32 lane : LanesOf(access.lanes)) {
        values[channel][lane] =
            texel_value(texture, access.region->data + access.offsets[lane], channel);
      }
    }
    taint = joined(taint, taint_in_memory(step, context, access, 0, access.width));
  });
  return taint;
}

struct TextureFetch {
  Geometry geometry;
  bool by_index = false;
  std::optional<u32> gathered;  // The channel of which tld4 gives four texels.

  [[nodiscard]] Point point_of(const Step& step, const Context& context, const Texture& texture,
                               u32 lane) const {
    const auto input = [&](u32 nth) -> u32 {
      return context.operands.read(step.inputs[nth], lane);
    };
    Point point{.dimensions = geometry.dimensions, .slice = geometry.layered ? input(1) : 0};
    for (u32 axis = 0; axis < geometry.dimensions; ++axis) {
      point.at[axis] = std::bit_cast<float>(input(geometry.first_coordinate() + axis));
    }
    if (geometry.dimensions == 1 && !geometry.layered) {
      point.dimensions = 2;  // It is read as the top edge of one row, where a border shows.
    }
    if (geometry.cube) {
      point = on_cube(point.at, std::min(point.slice, (texture.size[2] - 1) / 6));
    }
    return point;
  }

  Taint fetch_nearest(const Step& step, const Context& context, const Texture& texture,
                      Fetched& results) const {
    PerLane<u64> addresses{};
    for (const u32 lane : LanesOf(context.lanes)) {
      if (!by_index) {
        addresses[lane] = nearest_texel(texture, point_of(step, context, texture, lane));
      } else if (const u64 index = context.operands.read(step.inputs[1], lane);
                 index < texture.size[0]) {
        addresses[lane] = texture.address + index * texture.texel_bytes();
      }
    }
    return read_texels(step, context, texture, context.lanes, addresses, results);
  }

  Taint fetch_around(const Step& step, const Context& context, const Texture& texture,
                     Fetched& results) const {
    constexpr std::array kGatherOrder{3, 2, 0, 1};  // By corner.
    PerLane<Taps> taps;
    for (const u32 lane : LanesOf(context.lanes)) {
      taps[lane] = taps_around(texture, point_of(step, context, texture, lane));
    }
    std::array<PerLane<double>, 4> sums{};
    Taint taint;
    for (u32 corner = 0; corner < (geometry.dimensions == 3 && !geometry.cube ? 8 : 4); ++corner) {
      PerLane<u64> addresses{};
      Mask readers = 0;
      for (const u32 lane : LanesOf(context.lanes)) {
        addresses[lane] = taps[lane].addresses[corner];
        readers |= gathered || taps[lane].weights[corner] != 0 ? lane_bit(lane) : 0;
      }
      Fetched values{};
      taint = joined(taint, read_texels(step, context, texture, readers, addresses, values));
      if (gathered) {
        results[kGatherOrder[corner]] = values[*gathered];
      }
      for (u32 channel = 0; channel < texture.channels; ++channel) {
        for (const u32 lane : LanesOf(readers)) {
          sums[channel][lane] +=
              double{std::bit_cast<float>(values[channel][lane])} * taps[lane].weights[corner];
        }
      }
    }
    for (u32 channel = 0; channel < texture.channels && !gathered; ++channel) {
      for (const u32 lane : LanesOf(context.lanes)) {
        results[channel][lane] = filtered_value(texture, sums[channel][lane]);
      }
    }
    return taint;
  }

  void fetch(const Step& step, const Context& context, const Texture& texture) const {
    Fetched results{};
    const Taint taint = !by_index && (gathered || texture.filtered)
                            ? fetch_around(step, context, texture, results)
                            : fetch_nearest(step, context, texture, results);
    for (u32 nth = 0; nth < results.size(); ++nth) {
      if (step.results[nth].width == Width::narrow) {  // Otherwise it is discarded.
        context.operands.merge(step.results[nth], results[nth].data(), context.lanes);
        set_taint(context.warp, context.frame, step.results[nth], context.lanes, taint);
      }
    }
  }

  void operator()(const Step& step, Context& context) const {
    for_each_texture(step, context, geometry,
                     [&](const Texture& texture, Context& part) { fetch(step, part, texture); });
  }
};

void bind_texture_fetch(Binder& binder) {
  TextureFetch fetch{take_geometry(binder)};
  if (binder.instruction.opcode == "tld4") {
    fetch.gathered = binder.take_one({"r", "g", "b", "a"});
  }
  Binder::require(!fetch.gathered || fetch.geometry.dimensions == 2 || fetch.geometry.cube);
  binder.take_one({"v4"});
  Binder::require(binder.take_type().bits == 32);
  fetch.by_index = !binder.take_type().is_float();
  Binder::require(!fetch.by_index || fetch.geometry.operands() == 2);
  // There are no mipmaps, so every level of detail is the first.
  binder.require_operands(4, fetch.geometry.operands() + (binder.take("level") ? 1 : 0));
  for (u32 nth = 0; nth < 4; ++nth) {
    Binder::require(binder.result(nth).width != Width::predicate);
  }
  binder.effect(fetch, Flow::own);
}

struct SurfaceAccess {
  enum Outside : u8 { trap, clamp, zero };

  Geometry geometry;
  Outside outside = trap;
  Type type;
  u32 count = 1;
  Intent intent = Intent::read;

  // Nothing if the lane is to be left out. x counts bytes.
  [[nodiscard]] std::optional<u64> address_of(const Step& step, const Context& context,
                                              const Texture& surface, u32 lane) const {
    const auto input = [&](u32 nth) -> s32 {
      return static_cast<s32>(context.operands.read(step.inputs[nth], lane));
    };
    std::array<s64, 3> at{0, 0, geometry.layered ? input(1) : 0};
    for (u32 axis = 0; axis < geometry.dimensions; ++axis) {
      at[axis] = input(geometry.first_coordinate() + axis);
    }
    const std::array<s64, 3> size{s64{surface.size[0]} * surface.texel_bytes(), surface.size[1],
                                  surface.size[2]};
    for (u32 axis = 0; axis < at.size(); ++axis) {
      const s64 last = size[axis] - (axis == 0 ? count * type.bytes() : 1);
      const s64 inside = std::max<s64>(std::min(at[axis], last), 0);
      if (inside != at[axis] && outside == trap) {
        context.stop(Outcome::illegal_address, step, lane_bit(lane),
                     fmt::format("a kernel reaches {} {} of a surface that has only {}",
                                 std::array{"byte", "row", "layer"}[axis], at[axis], size[axis]));
      }
      if (inside != at[axis] && outside == zero) {
        return std::nullopt;
      }
      at[axis] = inside;
    }
    return surface.row_address(at[1], at[2]) + at[0];
  }

  void transfer(const Step& step, Context& context, const Texture& surface) const {
    Context inside = context;
    PerLane<u64> addresses{};
    for (const u32 lane : LanesOf(context.lanes)) {
      addresses[lane] = address_of(step, context, surface, lane).value_or(0);
      inside.lanes &= addresses[lane] != 0 ? kAllLanes : ~lane_bit(lane);
    }
    const auto values = std::span(step.inputs).last(intent == Intent::write ? count : 0);
    const Mask refused = for_each_access(
        step, inside, Request::at_full_addresses(count * type.bytes(), intent), addresses.data(),
        values, [&](const Access& access) {
          for (u32 nth = 0; nth < count; ++nth) {
            const u32 skip = nth * type.bytes();
            values.empty() ? load_element(step, inside, access, skip, type, step.results[nth])
                           : store_element(step, inside, access, skip, type, values[nth]);
          }
        });
    clear_results(context, step.results, refused | (context.lanes & ~inside.lanes));
  }

  void operator()(const Step& step, Context& context) const {
    for_each_texture(step, context, geometry,
                     [&](const Texture& surface, Context& part) { transfer(step, part, surface); });
  }
};

void bind_surface_access(Binder& binder) {
  binder.take_one({"b"});
  SurfaceAccess access{
      take_geometry(binder),
      static_cast<SurfaceAccess::Outside>(binder.take_one({"trap", "clamp", "zero"})),
      binder.take_type(), 1U << (binder.take_any({"v2", "v4"}).value_or(-1) + 1),
      binder.instruction.opcode == "suld" ? Intent::read : Intent::write};
  Binder::require(!access.geometry.cube && access.type.bits >= 8);
  const u32 results = access.intent == Intent::read ? access.count : 0;
  binder.require_operands(results, access.geometry.operands() + access.count - results);
  for (u32 nth = 0; nth < access.count; ++nth) {
    const Slot value = results != 0
                           ? binder.result(nth)
                           : binder.input(access.geometry.operands() + nth, width_of(access.type));
    Binder::require(value.width != Width::predicate);
  }
  binder.effect(access, Flow::own);
}

}  // namespace

void add_textures(OpcodeTable& table) {
  table["tex"] = table["tld4"] = bind_texture_fetch;
  table["suld"] = table["sust"] = bind_surface_access;
}

}  // namespace clinic::sim
