// atom and red. The lanes of a warp take their turns in order.
#include "sim/ops/ordering.hpp"
#include "sim/ops/pure.hpp"
#include "sim/ops/transfer.hpp"

namespace clinic::sim {
namespace {

enum class Operation : u8 { add, exch, cas, min, max, inc, dec, bit_and, bit_or, bit_xor };

struct Atomic {
  Operation operation = Operation::add;
  Type type;
  Ordering ordering;
  Request request;

  [[nodiscard]] u64 float_sum(u64 old, u64 addend, bool in_global) const {
    if (type.is_half()) {
      const FloatFormat format = format_of(type);
      const auto half = [&](int shift) {
        return format.encode(format.decode(old >> shift) + format.decode(addend >> shift)) << shift;
      };
      return half(0) | (type.packed ? half(16) : 0);
    }
    if (type.bits == 64) {
      return std::bit_cast<u64>(std::bit_cast<double>(old) + std::bit_cast<double>(addend));
    }
    // Global memory's adder flushes subnormal floats; shared memory's does not.
    const auto flush = [&](u32 bits) { return in_global ? flushed(bits) : bits; };
    const float sum = std::bit_cast<float>(flush(old)) + std::bit_cast<float>(flush(addend));
    return flush(std::bit_cast<u32>(canonical(sum)));
  }

  [[nodiscard]] u64 updated(u64 old, u64 b, u64 c) const {
    const bool old_is_less = type.is_signed() ? static_cast<s64>(extended(type, old)) <
                                                    static_cast<s64>(extended(type, b))
                                              : old < b;
    switch (operation) {
      case Operation::exch:
        return b;
      case Operation::cas:
        return old == b ? c : old;
      case Operation::min:
        return old_is_less ? old : b;
      case Operation::max:
        return old_is_less ? b : old;
      case Operation::inc:
        return old >= b ? 0 : old + 1;
      case Operation::dec:
        return old == 0 || old > b ? b : old - 1;
      case Operation::bit_and:
        return old & b;
      case Operation::bit_or:
        return old | b;
      default:
        return old ^ b;
    }
  }

  template <class Word, class Change>
  static void update_with(const Step& step, const Context& context, const Access& access,
                          Change change) {
    const Operands operands = context.operands;
    const Slot b = step.inputs.front();
    const Slot c = step.inputs.back();
    const bool answers = !step.results.empty();
    for (const u32 lane : LanesOf(access.lanes)) {
      u8* const cell = access.region->data + access.offsets[lane];
      const auto old = load_as<Word>(cell);
      const auto value = static_cast<Word>(
          change(old, static_cast<Word>(operands.read(b, lane)), operands.read(c, lane)));
      std::memcpy(cell, &value, sizeof value);
      if (answers) {
        operands.write(step.results.front(), lane, old);
      }
    }
  }

  template <class Word>
  void update(const Step& step, const Context& context, const Access& access) const {
    const bool in_global = access.region->is_global();
    if (operation != Operation::add) {
      update_with<Word>(step, context, access,
                        [&](u64 old, u64 b, u64 c) { return updated(old, b, c); });
    } else if (type.is_float()) {
      update_with<Word>(step, context, access,
                        [&](u64 old, u64 b, u64 /*c*/) { return float_sum(old, b, in_global); });
    } else {
      update_with<Word>(step, context, access, [](u64 old, u64 b, u64 /*c*/) { return old + b; });
    }
  }

  void apply(const Step& step, Context& context, const Access& access) const {
    if (access.observes) {
      note_poll(step, context, access);
    }
    const Taint old = taint_in_memory(step, context, access, 0, access.width);
    const bool overwrites = operation == Operation::exch;
    if (old.lanes != 0 && !overwrites) {
      announce_use(step, context, old, Use::atomic);
    }
    if (access.width == sizeof(u32)) {
      update<u32>(step, context, access);
    } else if (access.width == sizeof(u64)) {
      update<u64>(step, context, access);
    } else {
      update<u16>(step, context, access);
    }
    mark_stored(step, context, access, 0, access.width, {});
    for (const Slot result : step.results) {
      set_taint(context.warp, context.frame, result, access.lanes, overwrites ? old : Taint{});
    }
  }

  void operator()(const Step& step, Context& context) const {
    for (const Slot input : step.inputs) {
      use_register(step, context, input, Use::result);
    }
    ordering.announce_release(step, context);
    const Mask refused = for_each_access(
        step, context, request, {}, [&](const Access& access) { apply(step, context, access); });
    clear_results(context, step.results, refused);
  }
};

void bind_atomic(Binder& binder) {
  Atomic atomic{static_cast<Operation>(binder.take_one(
                    {"add", "exch", "cas", "min", "max", "inc", "dec", "and", "or", "xor"})),
                binder.take_type(), take_ordering(binder)};
  binder.take("noftz");
  Binder::require(atomic.type.bits >= 16 &&
                  (atomic.type.is_integer() || atomic.operation == Operation::add));
  const std::size_t values = atomic.operation == Operation::cas ? 2 : 1;
  const std::size_t results = binder.instruction.opcode == "atom" ? 1 : 0;
  binder.require_operands(results, 1 + values + (take_cache_hints(binder) ? 1 : 0));
  atomic.request = binder.request(0, binder.take_space(), atomic.type.bytes(), Intent::update);
  atomic.request.strength = atomic.ordering.atomic_strength();
  for (std::size_t nth = 1; nth <= values; ++nth) {
    binder.input(nth, width_of(atomic.type));
  }
  if (results != 0) {
    binder.result(0);
    const ptx::Operand& result = binder.instruction.results[0];
    atomic.request.observes =
        result.kind == ptx::Operand::reg && binder.draft.registers.is_read[result.index];
  }
  binder.effect(atomic, Flow::own);
}

}  // namespace

void add_atomics(OpcodeTable& table) { table["atom"] = table["red"] = bind_atomic; }

}  // namespace clinic::sim
