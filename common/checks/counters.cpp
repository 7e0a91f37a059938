#include "checks/counters.hpp"

#include <algorithm>
#include <utility>

#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

using report::LineCounters;
using sim::Access;

constexpr u32 kSectorBytes = 32;
constexpr u32 kBanks = 32;
constexpr u32 kBankBytes = 4;
// With more instructions than this for each request, requests do not show which blocks are busy.
constexpr u64 kInstructionsPerRequest = 100;

// The different values of offset / unit among some lanes.
std::span<u32> distinct(const Access& access, Mask lanes, u32 unit, sim::PerLane<u32>& room) {
  auto* end = room.data();
  for (const u32 lane : LanesOf(lanes)) {
    *end++ = access.offsets[lane] / unit;
  }
  if (!std::is_sorted(room.data(), end)) {
    std::sort(room.data(), end);
  }
  return {room.data(), std::unique(room.data(), end)};
}

bool lanes_pair_up(const Access& access, u32 distance) {
  for (const u32 lane : LanesOf(access.lanes)) {
    const u32 partner = lane ^ distance;
    if ((access.lanes >> partner & 1U) != 0 && access.offsets[partner] != access.offsets[lane]) {
      return false;
    }
  }
  return true;
}

// Shared memory serves 128 bytes a pass, so wide accesses go by half or quarter warps, and lanes
// conflict only within their own group. Lanes that want the same word share it. If every lane
// reads what its neighbour does, or its neighbour but one, the groups are twice as large.
u64 bank_conflicts(const Access& access) {
  const u32 unit = std::max(access.width, kBankBytes);
  const u32 slots = kBanks * kBankBytes / unit;
  const bool paired = slots < sim::kLanes && access.intent == sim::Intent::read &&
                      (lanes_pair_up(access, 1) || lanes_pair_up(access, 2));
  const u32 group = paired ? 2 * slots : slots;
  u64 conflicts = 0;
  for (u32 first = 0; first < sim::kLanes; first += group) {
    sim::PerLane<u32> room;
    std::array<u8, kBanks> wanted{};
    const Mask lanes = access.lanes & sim::low_bits(sim::kAllLanes, group) << first;
    for (const u32 index : distinct(access, lanes, unit, room)) {
      ++wanted[index % slots];
    }
    conflicts += std::max<u8>(std::ranges::max(wanted), 1) - 1;
  }
  return conflicts;
}

void add(LineCounters& sum, const LineCounters& more) {
  for (const auto field :
       {&LineCounters::instructions, &LineCounters::global_requests, &LineCounters::global_sectors,
        &LineCounters::ideal_sectors, &LineCounters::shared_requests, &LineCounters::bank_conflicts,
        &LineCounters::branches, &LineCounters::divergent_branches}) {
    sum.*field += more.*field;
  }
}

// A request whose lanes fall in several arrays is announced once for each.
LineCounters with_whole_requests(LineCounters step) {
  step.global_requests = std::min(step.global_requests, step.instructions);
  step.shared_requests = std::min(step.shared_requests, step.instructions);
  return step;
}

}  // namespace

class Profile::Counter : public sim::Observer {
 public:
  explicit Counter(Profile& profile) : profile_(profile) {}

  [[nodiscard]] bool watches_accesses() const override { return true; }

  void on_launch(const sim::Launch& launch) override {
    steps_.resize(std::max<std::size_t>(steps_.size(), launch.kernel->image->step_count()));
    for (const sim::Routine* routine : launch.kernel->routines) {
      std::fill_n(&steps_[routine->steps.front().id], routine->steps.size(), StepProfile{});
    }
    read_.clear();
    written_.clear();
    block_requests_.clear();
  }

  void on_access(const Place& place, const Access& access) override {
    StepProfile& step = steps_[place.step->id];
    if (access.region->kind == Region::Kind::shared && !access.completes_copy) {
      ++step.counters.shared_requests;
      step.counters.bank_conflicts += bank_conflicts(access);
    } else if (access.region->is_global()) {
      sim::PerLane<u32> room;
      ++step.counters.global_requests;
      step.counters.global_sectors += distinct(access, access.lanes, kSectorBytes, room).size();
      const u64 bytes = distinct(access, access.lanes, access.width, room).size() * access.width;
      step.counters.ideal_sectors += (bytes + kSectorBytes - 1) / kSectorBytes;
      (access.intent == sim::Intent::read ? step.bytes_read : step.bytes_written) +=
          u64{access.width} * std::popcount(access.lanes);
      if (access.intent != sim::Intent::read) {
        note_written(access);
      }
    } else {
      return;
    }
    ++block_requests_[place.block];
    if (step.region.address != access.region->address) {
      step.region = *access.region;
      if (access.intent == sim::Intent::read && access.region->is_global()) {
        read_.insert(access.region);
      }
    }
  }

  void on_counts(const sim::Routine& routine, std::span<const sim::StepCount> counts) override {
    for (std::size_t at = 0; at < counts.size(); ++at) {
      const sim::Step& step = routine.steps[at];
      LineCounters& counters = steps_[step.id].counters;
      counters.instructions = counts[at].runs;
      counters.branches = step.guarded && step.control > sim::Control::effect ? counts[at].runs : 0;
      counters.divergent_branches = counts[at].splits;
    }
  }

  void on_launch_end(const sim::Launch& launch) override {
    KernelProfile& kernel = profile_.of(*launch.kernel);
    for (const sim::Routine* routine : launch.kernel->routines) {
      for (const sim::Step& step : routine->steps) {
        if (const StepProfile& seen = steps_[step.id]; seen.counters.instructions != 0) {
          StepProfile& sum = kernel.steps[step.id];
          sum.step = &step;
          sum.region = seen.region;
          add(sum.counters, with_whole_requests(seen.counters));
          sum.bytes_read += seen.bytes_read;
          kernel.totals.bytes_read += seen.bytes_read;
          kernel.totals.bytes_written += seen.bytes_written;
        }
      }
    }
    for (const Region* region : read_) {
      kernel.input_bytes += profile_.read_in_launch_.insert(region).second ? region->size : 0;
    }
    for (const auto& [block, requests] : block_requests_) {
      profile_.requests_in_launch_ += requests;
      profile_.busiest_in_launch_ = std::max(profile_.busiest_in_launch_, requests);
    }
    profile_.written_in_launch_.merge(written_);  // It leaves the pages that both have.
    for (const auto& [page, bits] : written_) {
      profile_.written_in_launch_[page] |= bits;
    }
  }

 private:
  void note_written(const Access& access) {
    const u32 element = access.width / std::max<u32>(access.values.size(), 1);
    u64 page = 0;
    std::bitset<kPageBytes>* bits = nullptr;
    for (const u32 lane : LanesOf(access.lanes)) {
      const u64 start = access.region->address + access.offsets[lane];
      if (bits == nullptr || start / kPageBytes != page) {
        page = start / kPageBytes;
        bits = &written_[page];
      }
      // An access is aligned, so it stays in its page.
      for (u32 at = 0; at < access.width; at += element) {
        bits->set((start + at) % kPageBytes);
      }
    }
  }

  Profile& profile_;
  std::vector<StepProfile> steps_;
  std::set<const Region*> read_;
  Written written_;
  std::unordered_map<u64, u64> block_requests_;
};

std::unique_ptr<sim::Observer> Profile::make_counter() { return std::make_unique<Counter>(*this); }

KernelProfile& Profile::of(const sim::Kernel& kernel) {
  const auto known = std::ranges::find(kernels_, &kernel, &KernelProfile::kernel);
  return known != kernels_.end() ? *known
                                 : kernels_.emplace_back(KernelProfile{
                                       &kernel,
                                       {.name = short_name(kernel.function->name),
                                        .signature = demangled(kernel.function->name)}});
}

void Profile::note_launch(const Casebook& book, const sim::Launch& launch,
                          const sim::Outcome& outcome) {
  KernelProfile& kernel = of(*launch.kernel);
  report::KernelCounters& totals = kernel.totals;
  ++totals.launches;
  totals.blocks += launch.grid.volume();
  totals.threads += launch.grid.volume() * launch.block.volume();
  totals.instructions += outcome.instructions;
  totals.silent_blocks += outcome.silent_blocks;
  if (outcome.instructions > kernel.longest_instructions) {
    kernel.longest_instructions = outcome.instructions;
    const bool telling = requests_in_launch_ > outcome.instructions / kInstructionsPerRequest;
    kernel.longest_busy_blocks =
        telling ? requests_in_launch_ / busiest_in_launch_ : launch.grid.volume();
    kernel.longest_grid = launch.grid;
    kernel.longest_block = launch.block;
    kernel.longest_site = book.launch_site;
  }
  for (const auto& [page, bits] : written_in_launch_) {
    totals.results += bits.count();
  }
  read_in_launch_.clear();
  written_in_launch_.clear();
  requests_in_launch_ = busiest_in_launch_ = 0;
}

std::vector<report::KernelCounters> Profile::by_line() const {
  std::vector<report::KernelCounters> all;
  for (const KernelProfile& kernel : kernels_) {
    std::map<std::pair<std::string, int>, LineCounters> lines;
    for (const auto& [id, step] : kernel.steps) {
      const std::vector<Location> sources = lines_of(*step.step);
      const Location at = sources.empty() ? kernel.longest_site.line() : sources.front();
      add(lines.try_emplace({at.file, at.line}, LineCounters{at.file, at.line}).first->second,
          step.counters);
    }
    all.push_back(kernel.totals);
    for (const auto& [place, counters] : lines) {
      all.back().lines.push_back(counters);
    }
  }
  return all;
}

}  // namespace clinic::checks
