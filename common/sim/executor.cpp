#include "sim/executor.hpp"

#include <algorithm>
#include <utility>

#include "sim/control.hpp"
#include "sim/taint.hpp"

namespace clinic::sim {
namespace {

// A warp that keeps polling gives way after this many instructions, even if what it sees changes.
constexpr u64 kTurn = 1 << 18;
constexpr u32 kNowhere = ~u32{0};

// Takes out the ready path that is furthest behind, joined with any others at the same step, and
// says where the next one of its frame is waiting. It has no lanes if none is ready. Paths are read
// field by field, as they were just written: a wider load would wait for every store before it.
Path take_path(Warp& warp, u32& rejoin) {
  Frame* frame = nullptr;
  u32 at = kNowhere;
  for (const Path& path : warp.paths) {
    if (path.state != Path::ready) {
      continue;
    }
    if (path.frame == frame) {
      at = std::min(at, path.at);
    } else if (frame == nullptr || path.frame->depth > frame->depth) {
      frame = path.frame;
      at = path.at;
    }
  }
  Mask lanes = 0;
  rejoin = kNowhere;
  std::erase_if(warp.paths, [&](const Path& path) {
    if (path.state != Path::ready || path.frame != frame) {
      return false;
    }
    if (path.at != at) {
      rejoin = std::min(rejoin, path.at);
      return false;
    }
    lanes |= path.lanes;
    return true;
  });
  return {frame, at, lanes};
}

// Leaves lanes ready at a step. They join any that are there already, or else the list would grow
// with each lane that leaves a loop.
void leave_ready(Warp& warp, Frame* frame, u32 at, Mask lanes) {
  for (Path& path : warp.paths) {
    if (path.at == at && path.frame == frame && path.state == Path::ready) {
      path.lanes |= lanes;
      return;
    }
  }
  warp.paths.emplace_back() = {frame, at, lanes};
}

void compute(const Step& step, const Operands& operands, Mask lanes, Mask alive) {
  const auto into = [&](void* result) {
    step.lanewise(result, operands.at(step.sources[0]), operands.at(step.sources[1]),
                  operands.at(step.sources[2]));
  };
  if (lanes == alive || step.overwrites) [[likely]] {
    into(operands.at(step.result));
  } else {
    std::array<Unit, 2> scratch;
    into(&scratch);
    operands.merge(step.result, &scratch, lanes);
  }
}

}  // namespace

void Executor::begin(const Launch& next, bool beside_others) {
  launch = &next;
  beside_others_ = beside_others;
  instructions = blocks_started = blocks_ended = silent_blocks = seats_laid_out_ = 0;
  limit = next.budget;
  hold_first_block_ = next.kernel->uses_flags && next.grid.volume() > 1;
  arguments_ = next.arguments;
  parameters = {.kind = Region::Kind::parameters,
                .address = kParameterWindow,
                .size = arguments_.size(),
                .data = arguments_.data(),
                .defined = {nullptr, arguments_.size(), true}};
  if (std::exchange(block_shape_, next.block) != next.block) {
    place_threads(next);
  }
  counts_.clear(*next.kernel);
  announce<&Observer::on_launch>(next);
  for (const int global : {0, 1}) {
    for (const int undisturbed : {0, 1}) {
      std::vector<Observer*>& chosen = watchers_.at(global).at(undisturbed);
      chosen.clear();
      std::ranges::copy_if(observers_, std::back_inserter(chosen), [&](const Observer* observer) {
        return observer->watches_accesses() && !observer->skips(global != 0, undisturbed != 0);
      });
    }
  }
}

void Executor::place_threads(const Launch& next) {
  for (std::vector<u32>& axis : thread_positions) {
    axis.resize(std::size_t{next.warps_per_block()} * kLanes);
  }
  Dim3 position{0, 0, 0};
  for (std::size_t thread = 0; thread < thread_positions[0].size(); ++thread) {
    thread_positions[0][thread] = position.x;
    thread_positions[1][thread] = position.y;
    thread_positions[2][thread] = position.z;
    if (++position.x == next.block.x) {
      position = position.y + 1 == next.block.y ? Dim3{0, 0, position.z + 1}
                                                : Dim3{0, position.y + 1, position.z};
    }
  }
}

void Executor::run(const std::function<std::optional<u64>()>& next_block) {
  const std::size_t capacity = kMultiprocessors * resident_blocks(launch->block.volume());
  std::size_t occupied = 0;  // The blocks in the first seats are waiting for others.
  for (bool more = true; more || occupied > 0;) {
    const std::size_t waiting = occupied;
    // Doubling keeps the turns of blocks that all wait for each other from growing quadratically.
    for (std::size_t admitted = 0; more && admitted <= waiting && occupied < capacity; ++admitted) {
      const std::optional<u64> number = next_block();
      more = number.has_value();
      if (!more) {
        break;
      }
      if (occupied == seats_.size()) {
        seats_.push_back(std::make_unique<Block>(Block{.seat = static_cast<u32>(occupied)}));
      }
      Block& block = *seats_[occupied];
      if (occupied == seats_laid_out_) {
        block.lay_out(*launch);
        ++seats_laid_out_;
      }
      block.start(*launch, *number);
      if (instructions > limit) {
        throw Outcome{.status = Outcome::over_budget, .block = *number};
      }
      ++blocks_started;
      announce<&Observer::on_block_start>(Place{.block = block.number, .seat = block.seat});
      occupied += run_block(block) ? 0 : 1;
    }
    for (std::size_t seat = waiting; seat-- > 0;) {
      Block& block = *seats_[seat];
      announce<&Observer::on_block_resume>(Place{.block = block.number, .seat = block.seat});
      if (run_block(block)) {
        std::swap(seats_[seat], seats_[--occupied]);
      }
    }
  }
}

// False if the block gives way, usually because it can only go on once another has done something.
bool Executor::run_block(Block& block) {
  constexpr int kPatience = 2;  // Rounds, for a thread that waits for one in its own block.
  for (int idle_rounds = 0; idle_rounds < kPatience;) {
    bool alive = false;
    bool yielded = false;
    for (Warp& warp : block.warps) {
      run_warp(block, warp);
      alive |= warp.alive != 0;
      yielded |= std::ranges::count(warp.paths, Path::yielded, &Path::state) != 0;
    }
    const bool held = std::exchange(hold_first_block_, false);
    if (!alive) {
      ++blocks_ended;
      silent_blocks += block.wrote_global ? 0 : 1;
      return true;
    }
    release_barriers(*this, block, !yielded);
    if (held) {
      return false;
    }
    idle_rounds = yielded ? idle_rounds + 1 : 0;
  }
  return false;
}

[[gnu::flatten]] void Executor::run_warp(Block& block, Warp& warp) {
  for (Path& path : warp.paths) {
    path.state = path.state == Path::yielded ? Path::ready : path.state;
  }
  turn_ends_ = instructions + kTurn;
  polled_in_turn_ = false;
  do {
    u32 rejoin = kNowhere;
    for (Path path; (path = take_path(warp, rejoin)).lanes != 0;) {
      Context context{*this, block, warp, *path.frame, path.frame->operands()};
      run_path(context, path, rejoin);
    }
  } while (resume_collectives(*this, block, warp));
}

// Runs until the path waits, or reaches or passes `rejoin`; at a split, it goes on with the lanes
// that are further behind. What is left goes back in warp.paths.
void Executor::run_path(Context& context, Path path, u32 rejoin) {
  Warp& warp = context.warp;
  const Operands& operands = context.operands;
  const Step* const steps = path.frame->routine->steps.data();
  const Step* meeting = rejoin == kNowhere ? nullptr : steps + rejoin;
  const Step* run_start = steps + path.at;
  const Step* step = run_start;
  for (; step != meeting; ++step) {
    Mask lanes = path.lanes;
    if (step->guarded) {
      lanes &= operands.predicate(step->guard);
    }
    if (warp.tainted) [[unlikely]] {
      follow_taints(*step, context, path.lanes, lanes);
    }
    if (step->control == Control::lanewise) [[likely]] {
      compute(*step, operands, lanes, warp.alive);
      continue;
    }
    if (lanes == 0) {
      continue;
    }
    context.lanes = lanes;
    if (const Quick quick = lanes == kAllLanes ? step->quick : step->quick_for_some;
        quick != nullptr && !warp.tainted && quick(*step, context)) {
      continue;
    }
    if (step->control == Control::effect ||
        (step->control == Control::whole_warp && lanes == kAllLanes)) {
      step->effect(*step, context);
      continue;
    }
    count(run_start, step + 1);
    const u32 at = step - steps;
    const Mask others = path.lanes & ~lanes;
    if (others != 0) {
      counts_.add_split(*step);
    }
    const bool jumps = step->control == Control::jump;
    const bool goes_back = jumps ? step->target <= at : step->control <= Control::call;
    const bool yields = goes_back && should_yield(context, *step);
    if (!jumps || yields) {
      if (others != 0) {
        leave_ready(warp, path.frame, at + 1, others);
      }
      return jumps ? warp.paths.push_back({path.frame, step->target, lanes, Path::yielded})
                   : transfer_control(*step, context, {path.frame, at, lanes});
    }
    u32 next = step->target;
    if (others != 0) {
      const u32 ahead = goes_back ? at + 1 : std::exchange(next, at + 1);
      leave_ready(warp, path.frame, ahead, goes_back ? others : lanes);
      path.lanes = goes_back ? lanes : others;
      rejoin = std::min(rejoin, ahead);
      meeting = steps + rejoin;
    }
    if (next >= rejoin) {
      return leave_ready(warp, path.frame, next, path.lanes);
    }
    run_start = steps + next;
    step = run_start - 1;
  }
  count(run_start, step);
  leave_ready(warp, path.frame, rejoin, path.lanes);
}

// Called wherever code may repeat. A loop whose polls saw the same as last time is waiting.
bool Executor::should_yield(const Context& context, const Step& step) {
  if (instructions > limit) {
    context.stop(Outcome::over_budget, step, context.lanes);
  }
  Warp& warp = context.warp;
  if (warp.polled == 0) {
    return polled_in_turn_ && instructions > turn_ends_;
  }
  polled_in_turn_ = true;
  const bool unchanged = warp.polled == warp.polled_before;
  warp.polled_before = std::exchange(warp.polled, 0);
  return unchanged || instructions > turn_ends_;
}

void Executor::count(const Step* first, const Step* end) {
  instructions += end - first;
  counts_.add_run(first, end);
}

void Executor::announce_counts() {
  for (const Routine* routine : launch->kernel->routines) {
    announce<&Observer::on_counts>(*routine, counts_.of(*routine));
  }
}

void Executor::find_hottest_loop(Outcome& outcome) {
  u64 most = 0;
  for (const Routine* routine : launch->kernel->routines) {
    const std::vector<StepCount> counts = counts_.of(*routine);
    for (std::size_t at = 0; at < counts.size(); ++at) {
      const Step& step = routine->steps[at];
      if (step.control == Control::jump && step.target <= at && counts[at].runs > most) {
        most = counts[at].runs;
        outcome.step = &step;
      }
    }
  }
  outcome.loop_trips = most / std::max<u64>(1, blocks_started * launch->warps_per_block());
}

}  // namespace clinic::sim
