#include "sim/ops/ordering.hpp"
#include "sim/ops/quick_loads.hpp"
#include "sim/ops/transfer.hpp"

namespace clinic::sim {
namespace {

struct Transfer {
  Type type;
  u32 count = 1;
  Ordering ordering;
  Request request;
};

Transfer take_transfer(Binder& binder, Intent intent) {
  Transfer transfer{.type = binder.take_type(), .ordering = take_ordering(binder)};
  if (const std::optional<int> vector = binder.take_any({"v2", "v4"})) {
    transfer.count = 2 << *vector;
  }
  const std::size_t hints = take_cache_hints(binder) ? 1 : 0;
  const std::size_t results = intent == Intent::read ? transfer.count : 0;
  binder.require_operands(results, 1 + transfer.count - results + hints);
  transfer.request =
      binder.request(0, binder.take_space(), transfer.count * transfer.type.bytes(), intent);
  transfer.request.strength =
      binder.is_poll() ? transfer.ordering.atomic_strength() : transfer.ordering.strength;
  transfer.request.observes = intent == Intent::read && transfer.request.strength != Strength::weak;
  return transfer;
}

void bind_load(Binder& binder) {
  const Transfer load = take_transfer(binder, Intent::read);
  for (u32 nth = 0; nth < load.count; ++nth) {
    Binder::require(binder.result(nth).width != Width::predicate);
  }
  offer_quick_load(binder.step, load.request, load.type);
  binder.effect(
      [load](const Step& step, Context& context) {
        const Mask refused =
            for_each_access(step, context, load.request, {}, [&](const Access& access) {
              if (access.observes) [[unlikely]] {
                note_poll(step, context, access);
              }
              for (u32 nth = 0; nth < load.count; ++nth) {
                load_element(step, context, access, nth * load.type.bytes(), load.type,
                             step.results[nth]);
              }
            });
        if (refused != 0) [[unlikely]] {
          clear_results(context, step.results, refused);
        }
      },
      Flow::own);
}

void bind_store(Binder& binder) {
  const Transfer store = take_transfer(binder, Intent::write);
  for (u32 nth = 0; nth < store.count; ++nth) {
    binder.input(1 + nth, width_of(store.type));
  }
  binder.effect(
      [store](const Step& step, Context& context) {
        store.ordering.announce_release(step, context);
        for_each_access(step, context, store.request, step.inputs, [&](const Access& access) {
          for (u32 nth = 0; nth < store.count; ++nth) {
            store_element(step, context, access, nth * store.type.bytes(), store.type,
                          step.inputs[nth]);
          }
        });
      },
      Flow::own);
}

void bind_fence(Binder& binder) {
  Ordering ordering = take_ordering(binder);
  ordering.releases = true;
  binder.require_operands(0, 0);
  binder.effect(
      [=](const Step& step, Context& context) { ordering.announce_release(step, context); },
      Flow::own);
}

// It changes no value, and a GPU ignores one at a bad address.
void bind_prefetch(Binder& binder) {
  binder.take_space();
  take_cache_hints(binder);
  binder.ignore({"L1", "L2"});
  binder.effect([](const Step& /*step*/, Context& /*context*/) {}, Flow::own);
}

}  // namespace

void add_loads_and_stores(OpcodeTable& table) {
  table["ld"] = table["ldu"] = bind_load;
  table["st"] = bind_store;
  table["membar"] = table["fence"] = bind_fence;
  table["prefetch"] = table["prefetchu"] = bind_prefetch;
}

}  // namespace clinic::sim
