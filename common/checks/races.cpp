// shared-race and global-race: two threads touch the same bytes, one writes, and nothing orders
// them.
#include "checks/checker.hpp"
#include "checks/happens_before.hpp"
#include "checks/race_finding.hpp"
#include "checks/race_shadow.hpp"
#include "checks/silent_stores.hpp"
#include "sim/region_map.hpp"

namespace clinic::checks {
namespace {

using sim::Access;
using sim::Intent;
using sim::Strength;
using Role = RaceShadow::Role;

using sim::kHalfWarp;
static_assert(kHalfWarp == RaceShadow::kLineCells);

class Races : public Checker<Race> {
 public:
  using Checker::Checker;

  [[nodiscard]] bool watches_accesses() const override { return true; }
  [[nodiscard]] bool skips(bool /*global*/, bool undisturbed) const override { return undisturbed; }

  void on_given_parts() override { sees_parts_ = true; }

  void on_launch(const sim::Launch& next) override {
    Checker::on_launch(next);
    if (order_.now() > Stamp::kMaxTime / 2) {
      order_ = {};
      shadows_.clear();
      agreed_at_.clear();
    }
    order_.start_launch(next.warps_per_block());
    site_of_.resize(std::max<std::size_t>(site_of_.size(), next.kernel->image->step_count()));
    sites_.clear();
  }

  void on_block_start(const Place& place) override {
    order_.start_block(place);
    agreed_at_.resize(std::max<std::size_t>(agreed_at_.size(), place.seat + 1));
  }
  void on_block_resume(const Place& place) override { order_.resume_block(place); }
  void on_barrier(const Place& place, const sim::BarrierRelease& /*release*/) override {
    order_.barrier(place);
  }
  void on_warp_sync(const Place& place, Mask lanes) override { order_.warp_sync(place, lanes); }
  void on_fence(const Place& place, Mask lanes, bool device_wide) override {
    order_.fence(place, lanes, device_wide);
  }
  void on_phase_end(const Place& place, u64 address) override { order_.end_phase(place, address); }
  void on_phase_seen(const Place& place, u64 address) override { order_.see_phase(place, address); }
  void on_release(const Region& region) override { shadows_.erase(&region); }

  void on_access(const Place& place, const Access& access) override {
    if (!access.undisturbed && access.region->kind != Region::Kind::parameters) {
      record(place, access);
    }
    if (access.observes) {
      order_.observe(place);
    }
  }

 private:
  // One access, checked against the shadow and then entered in it.
  class Visit {
   public:
    Visit(Races& races, const Place& place, const Access& access)
        : races_(races),
          order_(races.order_),
          place_(place),
          access_(access),
          shadow_(races.shadows_[access.region]),
          is_shared_(access.region->kind == Region::Kind::shared),
          horizon_(is_shared_ ? order_.last_barrier(place) : order_.launch_start()) {
      Strength strength = access.strength;
      if (access.intent != Intent::read && order_.has_unpublished_fence(place)) {
        strength = std::max(strength, Strength::is_volatile);  // It may be the flag.
        races.order_.publish(place);
      }
      stamp_ = Stamp(order_.now(), place.thread(0), races.site(*place.step), strength,
                     access.intent != Intent::read);
      is_plain_write_ = stamp_.writes() && !is_atomic(strength);
      shadow_.prepare(access, horizon_, order_.now(), races.sees_parts_);
      looks_at_others_ = stamp_.writes() || shadow_.atomic_write_at >= horizon_;
      if (!is_plain_write_) {
        shadow_.first_other_at = order_.now();
      }
      if (stamp_.writes() && !is_plain_write_) {
        shadow_.atomic_write_at = order_.now();
      }
      silent_ = is_plain_write_ && !is_shared_ ? silent_lanes(access) : 0;
    }

    void record() {
      Mask left = access_.lanes;
      for (const u32 first : {0U, kHalfWarp}) {
        if (covers_line(first) && record_line(first)) {
          left &= ~(Mask{0xffff} << first);
        }
      }
      const int shift = shadow_.cell_shift();
      if (left != 0 && is_plain_write_ && shadow_.first_other_at < horizon_ &&
          access_.width == 1U << shift) {
        left = record_first_writes(left);
      }
      for (const u32 lane : LanesOf(left)) {
        const u64 first = access_.offsets[lane] >> shift;
        for (u64 cell = first; cell < first + (access_.width >> shift); ++cell) {
          shadow_.split(cell, horizon_, order_.now());
          is_plain_write_ ? record_write(lane, cell) : record_other(lane, cell);
        }
      }
    }

   private:
    [[nodiscard]] bool covers_line(u32 first) const {
      const u32 start = access_.offsets[first];
      if ((access_.lanes >> first & 0xffff) != 0xffff ||
          access_.width != 1U << shadow_.cell_shift() ||
          (start & (access_.width * kHalfWarp - 1)) != 0) {
        return false;
      }
      if (access_.pattern != sim::Pattern::scattered) {
        return access_.pattern == sim::Pattern::consecutive;
      }
      u32 differences = 0;
      for (u32 nth = 0; nth < kHalfWarp; ++nth) {
        differences |= access_.offsets[first + nth] ^ (start + nth * access_.width);
      }
      return differences == 0;
    }

    // False if the line has to be looked at cell by cell.
    bool record_line(u32 first) {
      RaceShadow::Line& line = shadow_.line(access_.offsets[first] >> shadow_.cell_shift());
      const Stamp mine = stamp_.later_thread(first);
      const auto is_settled = [&](Stamp earlier) {
        return earlier.time() < horizon_ || (earlier.time() >= order_.turn_start() &&
                                             (earlier.thread() == mine.thread() ||
                                              earlier.time() < order_.last_barrier(place_)));
      };
      const auto is_harmless = [&](Stamp earlier) {
        return is_settled(earlier) || !clashes_with(earlier);
      };
      if (line.split_at >= horizon_ || !std::ranges::all_of(line.stamps, is_harmless)) {
        return false;
      }
      if (is_plain_write_) {
        const bool follows_change = line.stamps[Role::writer].time() >= horizon_;
        line.silent = (silent_ >> first) & (follows_change ? line.silent : 0xffff);
        line.stamps[Role::writer] = mine;
      } else if (is_settled(line.stamps[Role::first_other])) {
        line.stamps[Role::first_other] = mine;
      } else {
        line.stamps[Role::last_other] = mine;
        shadow_.last_other_at = order_.now();
      }
      return true;
    }

    // For a region that is only being written, as an output is. Returns the lanes from the first
    // whose cell has a writer already.
    Mask record_first_writes(Mask left) {
      // Copies, or each would be loaded again after every store.
      const int shift = shadow_.cell_shift();
      const u64 horizon = horizon_;
      const Stamp mine = stamp_;
      const Mask silent = silent_;
      const u32* const offsets = access_.offsets.data();
      const RaceShadow::Line* const lines = &shadow_.line(0);
      Stamp* const writers = &shadow_.stamp(Role::writer, 0);
      for (; left != 0; left &= left - 1) {
        const u32 lane = sim::first_lane(left);
        const u32 cell = offsets[lane] >> shift;
        if (lines[cell / RaceShadow::kLineCells].split_at < horizon) {
          shadow_.split(cell, horizon, order_.now());
        }
        if (writers[cell].time() >= horizon) {
          break;
        }
        writers[cell] =
            mine.later_thread(lane).with(sim::has_lane(silent, lane) ? Stamp::silent : Stamp::none);
      }
      return left;
    }

    [[nodiscard]] bool is_concurrent(Stamp earlier, u32 lane) const {
      return earlier.time() >= horizon_ &&
             !order_.orders({earlier.time(), earlier.thread(), earlier.strength()}, place_, lane,
                            is_shared_);
    }

    [[nodiscard]] bool clashes_with(Stamp earlier) const {
      return stamp_.clashes_with(earlier) ||
             (stamp_.clashes_across_blocks(earlier) && !is_shared_ &&
              !order_.was_in_block(earlier.time(), place_));
    }

    [[nodiscard]] bool races_with(Stamp earlier, u32 lane) const {
      return earlier.time() >= horizon_ && clashes_with(earlier) && is_concurrent(earlier, lane);
    }

    void record_write(u32 lane, u64 cell) {
      Stamp& writer = shadow_.stamp(Role::writer, cell);
      const bool is_silent = sim::has_lane(silent_, lane) &&
                             (writer.time() < horizon_ || writer.excuse() == Stamp::silent);
      Stamp::Excuse excuse = is_silent ? Stamp::silent : Stamp::none;
      if (!races_with(writer, lane)) {
        check_others(lane, cell, is_silent);
      } else if (!repeats(writer, lane, cell)) {
        report(writer, lane, cell);
      } else if (!is_silent) {
        excuse = Stamp::agreed;
        note_agreement(writer, lane);
      }
      writer = stamp_.later_thread(lane).with(excuse);
    }

    void record_other(u32 lane, u64 cell) {
      const Stamp writer = shadow_.stamp(Role::writer, cell);
      if (races_with(writer, lane) && !is_excused(writer, lane)) {
        report(writer, lane, cell);
      } else if (looks_at_others_) {
        check_others(lane, cell, false);
      }
      Stamp& first = shadow_.stamp(Role::first_other, cell);
      if (is_concurrent(first, lane)) {
        shadow_.stamp(Role::last_other, cell) = stamp_.later_thread(lane);
        shadow_.last_other_at = order_.now();
      } else {
        first = stamp_.later_thread(lane);
      }
    }

    void check_others(u32 lane, u64 cell, bool spare_readers) {
      const auto check = [&](Role role) {
        const Stamp other = shadow_.stamp(role, cell);
        const bool is_race = races_with(other, lane) && (other.writes() || !spare_readers);
        if (is_race) {
          report(other, lane, cell);
        }
        return is_race;
      };
      if (!check(Role::first_other) && shadow_.last_other_at >= horizon_) {
        check(Role::last_other);
      }
    }

    // A reader gets the same value either way if the write changed nothing, or if it has written
    // that value itself.
    [[nodiscard]] bool is_excused(Stamp writer, u32 lane) const {
      const std::vector<u64>& agreed = races_.agreed_at_[place_.seat];
      return !stamp_.writes() && (writer.excuse() == Stamp::silent ||
                                  (writer.excuse() == Stamp::agreed && !agreed.empty() &&
                                   agreed[place_.thread(lane)] >= order_.last_barrier(place_)));
    }

    [[gnu::noinline]] void note_agreement(Stamp writer, u32 lane) {
      std::vector<u64>& agreed = races_.agreed_at_[place_.seat];
      agreed.resize(sim::kMaxThreadsPerBlock);
      agreed[place_.thread(lane)] = order_.now();
      if (is_shared_ || writer.time() >= order_.turn_start()) {
        agreed[writer.thread()] = order_.now();
      }
    }

    // Whether the lane writes what the earlier writer did, which may be a lane of this very access.
    [[nodiscard, gnu::noinline]] bool repeats(Stamp writer, u32 lane, u64 cell) const {
      if (access_.values.empty()) {
        return false;
      }
      const u32 other = writer.thread() - place_.thread(0);
      const u64 offset = cell << shadow_.cell_shift();
      const u64 skip = offset - access_.offsets[lane];
      const bool is_sibling = other < lane && sim::has_lane(access_.lanes, other) &&
                              access_.offsets[other] == access_.offsets[lane];
      return std::memcmp(
                 access_.stored(lane).data() + skip,
                 is_sibling ? access_.stored(other).data() + skip : access_.region->data + offset,
                 std::size_t{1} << shadow_.cell_shift()) == 0;
    }

    [[gnu::noinline]] void report(Stamp earlier, u32 lane, u64 cell) {
      Intent intent = is_atomic(earlier.strength()) ? Intent::update : Intent::write;
      intent = earlier.writes() ? intent : Intent::read;
      const Race race{
          {races_.sites_[earlier.site()],
           is_shared_ ? place_.block : order_.block_at(earlier.time()), earlier.thread(), intent},
          {place_.step, place_.block, place_.thread(lane), access_.intent,
           order_.has_observed(place_)},
          *access_.region,
          cell << shadow_.cell_shift(),
          !stamp_.clashes_with(earlier)};
      races_.see(*race.culprit().step, access_.region->address, 1, race);
    }

    Races& races_;
    const HappensBefore& order_;
    const Place& place_;
    const Access& access_;
    RaceShadow& shadow_;
    bool is_shared_;
    u64 horizon_;
    Stamp stamp_;  // Lane 0's.
    bool is_plain_write_ = false;
    bool looks_at_others_ = false;
    Mask silent_ = 0;
  };

  CLINIC_VECTORIZED void record(const Place& place, const Access& access) {
    Visit(*this, place, access).record();
  }

  // A step's number among those that this launch has recorded.
  u32 site(const sim::Step& step) {
    u32& number = site_of_[step.id];
    if (number >= sites_.size() || sites_[number] != &step) {
      number = std::min<u32>(sites_.size(), Stamp::kMaxSite);
      sites_.resize(number + 1);
      sites_[number] = &step;
    }
    return number;
  }

  std::optional<Finding> describe(const Race& race) override {
    book.explain(race.region);
    return describe_race(book, *launch, race);
  }

  bool sees_parts_ = false;
  HappensBefore order_;
  sim::RegionMap<RaceShadow> shadows_;
  std::vector<std::vector<u64>> agreed_at_;  // By seat and thread.
  std::vector<u32> site_of_;
  std::vector<const sim::Step*> sites_;
};

}  // namespace

CheckerPointer race_checker(Casebook& book) { return std::make_unique<Races>(book); }

}  // namespace clinic::checks
