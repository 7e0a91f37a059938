// ldmatrix, movmatrix, and wmma's loads and stores. The warp makes such an access as one, so it is
// ordered with whatever any of its lanes does before and after.
#include <algorithm>

#include "sim/ops/fragments.hpp"

namespace clinic::sim {
namespace {

constexpr u32 kTileSide = 8;  // ldmatrix and movmatrix work on 8 by 8 elements of 16 bits.
constexpr u32 kTileRowBytes = 16;

void order_lanes(const Step& step, const Context& context) {
  context.executor.announce<&Observer::on_warp_sync>(context.place(step), context.lanes);
}

// Up to four such tiles, one under the other.
struct Tiles {
  PerLane<std::array<u16, kTileSide>> rows{};
  std::array<Taint, kTileSide> columns;  // A bit for each row.

  void deliver(const Step& step, Context& context, bool transposed) const {
    FragmentResults results;
    Taint any;
    for (const Taint taint : columns) {
      any = joined(any, taint);
    }
    for (u32 element = 0; element < 2 * step.results.size(); ++element) {
      const u32 tile = element / 2;
      Taint taint{0, any.origin, any.computed};
      for (u32 lane = 0; lane < kLanes; ++lane) {
        const u32 along = lane % 4 * 2 + element % 2;
        const u32 row = tile * kTileSide + (transposed ? along : lane / 4);
        const u32 column = transposed ? lane / 4 : along;
        results.add(tile, lane, u64{rows[row][column]} << element % 2 * 16);
        taint.lanes |= (columns[column].lanes >> row & 1) << lane;
      }
      results.add(tile, taint);
    }
    results.deliver(step, context, step.results.size());
  }
};

bool take_tile_modifiers(Binder& binder) {
  Binder::require(binder.take("sync") && binder.take("aligned") && binder.take("m8n8") &&
                  binder.take("b16"));
  binder.step.control = Control::whole_warp;
  return binder.take("trans");
}

void bind_load_tiles(Binder& binder) {
  const bool transposed = take_tile_modifiers(binder);
  const u32 count = 1U << binder.take_one({"x1", "x2", "x4"});
  binder.require_operands(count, 1);
  for (u32 nth = 0; nth < count; ++nth) {
    binder.result(nth);
  }
  const Request request = binder.request(0, binder.take_space(), kTileRowBytes, Intent::read);
  binder.effect(
      [=](const Step& step, Context& context) {
        Tiles tiles;
        Context givers = context;  // Each of the first lanes gives the address of one row.
        givers.lanes &= low_bits(kAllLanes, count * kTileSide);
        order_lanes(step, context);
        for_each_access(step, givers, request, {}, [&](const Access& access) {
          for (const u32 lane : LanesOf(access.lanes)) {
            std::memcpy(&tiles.rows[lane], access.region->data + access.offsets[lane],
                        sizeof tiles.rows[lane]);
          }
          for (u32 column = 0; column < kTileSide; ++column) {
            tiles.columns[column] =
                joined(tiles.columns[column], taint_in_memory(step, givers, access, 2 * column, 2));
          }
        });
        order_lanes(step, context);
        tiles.deliver(step, context, transposed);
      },
      Flow::own);
}

void bind_transpose_tile(Binder& binder) {
  Binder::require(take_tile_modifiers(binder));
  binder.require_operands(1, 1);
  binder.result(0);
  binder.effect(
      [source = binder.input(0, Width::narrow)](const Step& step, Context& context) {
        Tiles tiles;
        const Taint taint = taint_of(context, source);
        for (u32 element = 0; element < 2 * kLanes; ++element) {
          const u32 row = element / kTileSide;
          const u32 column = element % kTileSide;
          tiles.rows[row][column] = context.operands.read(source, element / 2) >> element % 2 * 16;
          const Mask undefined = has_lane(taint.lanes, element / 2) ? lane_bit(row) : 0;
          tiles.columns[column] =
              joined(tiles.columns[column], {undefined, taint.origin, taint.computed});
        }
        tiles.deliver(step, context, true);
      },
      Flow::own);
}

// Each lane moves its elements in runs: those that are neighbours in memory go together.
struct FragmentTransfer {
  Fragment fragment;
  bool by_columns = false;
  u32 run = 1;
  Request request;
  Slot stride;
  bool reads_tiles = false;

  [[nodiscard]] Fragment::Cell in_memory(u32 element, u32 lane) const {
    const Fragment::Cell cell = fragment.cell(element, lane);
    return by_columns ? Fragment::Cell{cell.column, cell.row} : cell;
  }

  // From shared memory a GPU reads 16-bit factors as ldmatrix does, and faults unless it can.
  void require_aligned_rows(const Step& step, Context& context) const {
    const u32 lane = first_lane(context.lanes);
    const u64 first = context.operands.read(request.base, lane) + request.offset;
    const u64 second = first + context.operands.read(stride, lane) * fragment.type.bytes();
    if (const u64 row = first % kTileRowBytes != 0 ? first : second; row % kTileRowBytes != 0) {
      PerLane<u64> addresses;
      addresses.fill(row);
      for_each_access(step, context, Request::at_full_addresses(kTileRowBytes, Intent::read),
                      addresses.data(), {}, [](const Access& /*access*/) {});
    }
  }

  template <class Visit>
  void for_each_run(const Step& step, Context& context, Visit visit) const {
    use_register(step, context, request.base, Use::address);
    use_register(step, context, stride, Use::address);
    if (reads_tiles) {
      require_aligned_rows(step, context);
    }
    order_lanes(step, context);
    for (u32 first = 0; first < fragment.elements(); first += run) {
      std::array<Unit, 2> addresses;
      const Operands scratch(addresses.data(), nullptr);
      for (u32 lane = 0; lane < kLanes; ++lane) {
        const auto [line, along] = in_memory(first, lane);
        const u64 index = line * context.operands.read(stride, lane) + along;
        scratch.write({0, Slot::registers, request.base.width}, lane,
                      context.operands.read(request.base, lane) + index * fragment.type.bytes());
      }
      std::span<const Slot> values;
      if (request.intent == Intent::write && run >= fragment.per_register) {
        values = std::span(step.inputs)
                     .subspan(first / fragment.per_register, run / fragment.per_register);
      }
      for_each_access(step, context, request, addresses.data(), values, [&](const Access& access) {
        for (u32 nth = 0; nth < run; ++nth) {
          visit(access, first + nth, nth * fragment.type.bytes());
        }
      });
    }
    order_lanes(step, context);
  }

  void load(const Step& step, Context& context) const {
    FragmentResults results;
    const u32 bytes = fragment.type.bytes();
    for_each_run(step, context, [&](const Access& access, u32 element, u32 skip) {
      const u32 nth = element / fragment.per_register;
      const u32 shift = fragment.shift(element);
      for (const u32 lane : LanesOf(access.lanes)) {
        results.add(nth, lane,
                    load_bits(access.region->data + access.offsets[lane] + skip, bytes) << shift);
      }
      results.add(nth, taint_in_memory(step, context, access, skip, bytes));
    });
    results.deliver(step, context, fragment.registers());
  }

  void store(const Step& step, Context& context) const {
    const u32 bytes = fragment.type.bytes();
    for_each_run(step, context, [&](const Access& access, u32 element, u32 skip) {
      const PerLane<u64> values = fragment.read(context.operands, step.inputs, element);
      for (const u32 lane : LanesOf(access.lanes)) {
        std::memcpy(access.region->data + access.offsets[lane] + skip, &values[lane], bytes);
      }
      mark_stored(step, context, access, skip, bytes,
                  taint_of(context, step.inputs[element / fragment.per_register]));
    });
  }

  void operator()(const Step& step, Context& context) const {
    request.intent == Intent::read ? load(step, context) : store(step, context);
  }
};

void bind_fragment_transfer(Binder& binder, Intent intent) {
  const bool loads = intent == Intent::read;
  const auto role = static_cast<Fragment::Role>(loads ? binder.take_one({"a", "b", "c"})
                                                      : 2 + binder.take_one({"d"}));
  const Shape shape = take_shape(binder);
  FragmentTransfer transfer{{role, shape, binder.take_type()},
                            binder.take_one({"row", "col"}) == 1};
  const Fragment& fragment = transfer.fragment;
  while (transfer.run < fragment.elements() && transfer.in_memory(transfer.run, 0).row == 0 &&
         transfer.in_memory(transfer.run, 0).column == transfer.run) {
    ++transfer.run;
  }
  transfer.request =
      binder.request(0, binder.take_space(), transfer.run * fragment.type.bytes(), intent);
  Binder::require(!transfer.request.in_frame);
  transfer.reads_tiles =
      role != Fragment::accumulator && fragment.type.bits == 16 && binder.instruction.has("shared");
  const u32 count = operand_count(binder, role, fragment);
  for (u32 nth = 0; nth < count; ++nth) {
    const Slot slot = loads ? binder.result(nth) : binder.input(1 + nth, width_of(fragment.type));
    Binder::require(slot.width == width_of(fragment.type));
  }
  const std::size_t before_stride = loads ? 1 : 1 + count;
  const bool has_stride = binder.instruction.inputs.size() > before_stride;
  binder.require_operands(loads ? count : 0, before_stride + (has_stride ? 1 : 0));
  const u32 rows = role == Fragment::b ? shape.k : shape.m;
  const u32 columns = role == Fragment::a ? shape.k : shape.n;
  transfer.stride = has_stride
                        ? binder.input(before_stride, Width::narrow)
                        : binder.constant(transfer.by_columns ? rows : columns, Width::narrow);
  binder.effect(std::move(transfer), Flow::own);
}

void bind_wmma(Binder& binder) {
  const int action = binder.take_one({"mma", "load", "store"});
  action == 0 ? bind_matrix_product(binder)
              : bind_fragment_transfer(binder, action == 1 ? Intent::read : Intent::write);
}

}  // namespace

void add_matrix_operations(OpcodeTable& table) {
  table["mma"] = bind_matrix_product;
  table["wmma"] = bind_wmma;
  table["ldmatrix"] = bind_load_tiles;
  table["movmatrix"] = bind_transpose_tile;
}

}  // namespace clinic::sim
