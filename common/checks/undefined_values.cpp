// uninitialized: a kernel uses a value from memory that nothing wrote.
#include "checks/undefined_values.hpp"

#include <fmt/format.h>

#include "checks/array_name.hpp"
#include "checks/checker.hpp"
#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

struct UndefinedUse {
  Place place;
  sim::Use use = sim::Use::result;
  sim::Origin origin;
};

const char* use_label(sim::Use use) {
  return std::array{"it decides a branch", "it is part of an address", "it ends up in a result", "",
                    "it is printed"}
      .at(static_cast<std::size_t>(use));
}

const char* clearing_advice(const sim::Origin& origin) {
  if (origin.region.kind == Region::Kind::shared) {
    return "shared memory starts with junk in every block; see that some thread writes each slot "
           "that is read, with 0 if it has no data";
  }
  if (origin.region.kind == Region::Kind::local) {
    return "a local array starts with junk; give it a value where it is declared, as in `int "
           "counts[8] = {};`, or write each element before it is read";
  }
  if (origin.region.defined.prefix() != 0) {
    return "the start of this array was written, but not this part; check the size in bytes of the "
           "copy or memset, or the number of threads that filled it";
  }
  return "cudaMalloc does not clear memory; copy the input into it, or cudaMemset it, before the "
         "launch";
}

class UndefinedValues : public Checker<UndefinedUse> {
 public:
  using Checker::Checker;

  void on_undefined(const Place& place, Mask lanes, sim::Use use,
                    const sim::Origin& origin) override {
    if (!origin.from_shuffle) {
      see(origin.step == nullptr ? *place.step : *origin.step, origin.region.address,
          std::popcount(lanes), {place, use, origin});
    }
  }

 private:
  std::optional<Finding> describe(const UndefinedUse& witness) override {
    const auto& [place, use, origin] = witness;
    if (book.is_explained(origin.region)) {
      return std::nullopt;
    }
    Finding finding = undefined_read(book, origin);
    finding.locations.insert(finding.locations.begin() + (origin.step == nullptr ? 0 : 1),
                             line_of(book, *place.step, use_label(use)));
    return finding;
  }
};

}  // namespace

Finding undefined_read(const Casebook& book, const sim::Origin& origin) {
  Finding finding{.kind = Kind::uninitialized, .message = "a value that nothing wrote is used"};
  if (origin.step == nullptr) {
    return finding;
  }
  const std::string thread = thread_name(origin.block_shape, origin.thread);
  point_at(finding, book, *origin.step,
           fmt::format("{} of {} reads", thread, block_name(origin.grid, origin.block)));
  const ArrayName array = ArrayName::in_kernel(book, origin.region, finding.locations.front());
  finding.message = fmt::format("{} is read, but nothing has written it",
                                array.element(static_cast<s64>(origin.offset)));
  point_at_allocation(finding, book, origin.region, "allocated here", book.launch_site);
  finding.help = clearing_advice(origin);
  return finding;
}

CheckerPointer undefined_value_checker(Casebook& book) {
  return std::make_unique<UndefinedValues>(book);
}

}  // namespace clinic::checks
