// uncoalesced, bank-conflict, low-reuse and idle-gpu, judged from the counters when the program
// ends.
#include <fmt/format.h>

#include <algorithm>

#include "checks/array_name.hpp"
#include "checks/counters.hpp"
#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

using report::LineCounters;

// Misaligned rows and narrow tiles cost up to twice the fewest sectors; that is not worth a note.
constexpr u64 kSectorWaste = 3;
constexpr u64 kScatteredSectors = 8;
// An array's faulty accesses matter if they make at least this share of their kernel's traffic.
constexpr u64 kShareDivisor = 10;
constexpr u64 kFewestLanes = 16;
constexpr u64 kRereads = 100;
constexpr u64 kLongWarpInstructions = 2000;
// If one block works this many times harder than the average, the size of the grid says little.
constexpr u64 kLopsided = 4;

double ratio(u64 a, u64 b) { return static_cast<double>(a) / static_cast<double>(b); }

u64 passes(const LineCounters& counters) {
  return counters.shared_requests + counters.bank_conflicts;
}

void note(Casebook& book, Kind kind, const Location& where, std::string message, std::string help) {
  book.log.add({.kind = kind,
                .severity = Severity::note,
                .message = std::move(message),
                .locations = {where},
                .help = std::move(help)});
}

void judge_accesses(Casebook& book, const KernelProfile& kernel) {
  u64 all_sectors = 0;
  u64 all_passes = 0;
  for (const auto& [id, step] : kernel.steps) {
    all_sectors += step.counters.global_sectors;
    all_passes += passes(step.counters);
  }
  // Unrolling makes many steps of one access, so the faulty ones are summed by line and array.
  struct Sum {
    const StepProfile* first;
    u64 requests = 0;
    u64 cost = 0;
    u64 ideal = 0;
  };
  std::map<std::pair<u32, u64>, Sum> sums;
  std::map<u64, u64> array_costs;
  for (const auto& [id, step] : kernel.steps) {
    const LineCounters& counters = step.counters;
    const bool scattered = counters.global_requests != 0 &&
                           counters.global_sectors >= kSectorWaste * counters.ideal_sectors &&
                           counters.global_sectors >= kScatteredSectors * counters.global_requests;
    const bool conflicts =
        counters.shared_requests != 0 && counters.bank_conflicts >= counters.shared_requests;
    if ((scattered || conflicts) && !lines_of(*step.step).empty()) {
      Sum& sum = sums.try_emplace({step.step->instruction->source, step.region.address}, Sum{&step})
                     .first->second;
      sum.requests += scattered ? counters.global_requests : counters.shared_requests;
      const u64 cost = scattered ? counters.global_sectors : passes(counters);
      sum.cost += cost;
      array_costs[step.region.address] += cost;
      sum.ideal += counters.ideal_sectors;
    }
  }
  for (const auto& [key, sum] : sums) {
    const Location where = line_of(book, *sum.first->step);
    const std::string array = ArrayName::in_kernel(book, sum.first->region, where).whole();
    const bool shared = sum.first->region.kind == Region::Kind::shared;
    if (array_costs[key.second] < (shared ? all_passes : all_sectors) / kShareDivisor) {
      continue;
    }
    if (!shared) {
      note(book, Kind::uncoalesced, where,
           fmt::format(
               "a warp's access to {} touches {:.1f} sectors of 32 bytes where {:.1f} would do",
               array, ratio(sum.cost, sum.requests), ratio(sum.ideal, sum.requests)),
           "let neighbouring values of threadIdx.x touch neighbouring elements");
    } else {
      note(book, Kind::bank_conflict, where,
           fmt::format("a warp's access to {} needs {:.1f} extra passes, because its lanes want "
                       "different words of one bank",
                       array, ratio(sum.cost - sum.requests, sum.requests)),
           "pad each row by one element, or let neighbouring lanes touch neighbouring elements");
    }
  }
}

// A tiny block makes each request look cheap, but there are many more of them.
void judge_lanes(Casebook& book, const KernelProfile& kernel) {
  const u64 lanes = kernel.longest_block.volume();
  if (lanes >= kFewestLanes || kernel.longest_grid.volume() * lanes <= sim::kLanes ||
      kernel.totals.bytes_read + kernel.totals.bytes_written == 0) {
    return;
  }
  note(book, Kind::uncoalesced, kernel.longest_site.line(),
       fmt::format("`{}` is launched with {} a block, so each request to memory serves at most {} "
                   "of a warp's {} lanes",
                   kernel.totals.name, counted(lanes, "thread"), lanes, sim::kLanes),
       "a warp never spans two blocks: give each block a multiple of 32 threads");
}

void judge_reuse(Casebook& book, const KernelProfile& kernel) {
  if (kernel.input_bytes == 0 || kernel.totals.bytes_read < kRereads * kernel.input_bytes) {
    return;
  }
  const auto heaviest = std::ranges::max_element(
      kernel.steps, {}, [](const auto& entry) { return entry.second.bytes_read; });
  note(book, Kind::low_reuse, line_of(book, *heaviest->second.step),
       fmt::format("`{}` loads each byte of its input from global memory about {:.0f} times",
                   kernel.totals.name, ratio(kernel.totals.bytes_read, kernel.input_bytes)),
       "load a tile once, into shared memory or registers, and compute more results from it");
}

void judge_width(Casebook& book, const KernelProfile& kernel) {
  const u64 launched = kernel.longest_grid.volume();
  const bool lopsided = kernel.longest_busy_blocks * kLopsided <= launched;
  const u64 blocks = lopsided ? kernel.longest_busy_blocks : launched;
  const u64 warps = blocks * sim::warps_for(kernel.longest_block.volume());
  if (blocks * 2 >= sim::kMultiprocessors ||
      kernel.longest_instructions < kLongWarpInstructions * warps) {
    return;
  }
  const std::string launch =
      fmt::format("`{}` is launched with {}", kernel.totals.name, counted(launched, "block"));
  note(book, Kind::idle_gpu,
       kernel.longest_site.line(lopsided ? ""
                                         : fmt::format("each warp runs {} instructions",
                                                       kernel.longest_instructions / warps)),
       lopsided ? fmt::format("{}, but one of them makes about {}% of the requests to memory, so "
                              "most of the GPU's {} multiprocessors stay idle",
                              launch, 100 / blocks, sim::kMultiprocessors)
                : fmt::format("{}, so at least {} of the GPU's {} multiprocessors stay idle",
                              launch, sim::kMultiprocessors - blocks, sim::kMultiprocessors),
       "a block runs on one multiprocessor: split the long loop among more blocks, and combine "
       "their results");
}

}  // namespace

void judge_efficiency(Casebook& book, const Profile& profile) {
  for (const KernelProfile& kernel : profile.kernels()) {
    book.launch_site = kernel.longest_site;
    judge_width(book, kernel);
    judge_lanes(book, kernel);
    judge_accesses(book, kernel);
    judge_reuse(book, kernel);
  }
}

}  // namespace clinic::checks
