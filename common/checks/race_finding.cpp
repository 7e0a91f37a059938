#include "checks/race_finding.hpp"

#include <fmt/format.h>

#include "checks/array_name.hpp"
#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

using sim::Intent;

std::string participle(Intent intent) {
  return std::array{"read", "written", "atomically updated"}.at(static_cast<std::size_t>(intent));
}

std::string advice(const Casebook& book, const Race& race) {
  const RaceSide& earlier = race.earlier;
  const RaceSide& later = race.later;
  const bool one_line = line_of(book, *earlier.step) == line_of(book, *later.step);
  if (race.scope_is_too_narrow) {
    return "an atomic with `_block` in its name, or of thread_scope_block, is atomic only among "
           "the threads of one block; for memory that blocks share, use atomicAdd and its kin, or "
           "thread_scope_device";
  }
  if (earlier.step->instruction->opcode == "cp" || later.step->instruction->opcode == "cp") {
    return "an asynchronous copy may land at any time from its start until its thread waits for "
           "it: have a barrier before it starts, and wait for it before the barrier that the "
           "readers pass";
  }
  if (earlier.block != later.block && later.has_polled) {
    return "an atomic flag or counter does not order other memory: call __threadfence() between "
           "writing the data and signalling";
  }
  if (earlier.intent == Intent::write && later.intent == Intent::write && one_line) {
    return "give each thread its own element; check that the index uses every dimension of the "
           "block and the grid";
  }
  if (one_line && race.region.kind != Region::Kind::shared) {
    return "if the threads add into one element, use atomicAdd; if they read their neighbours' "
           "elements, write the results to a second array";
  }
  if (earlier.block != later.block) {
    return "blocks run in any order, and __syncthreads() cannot order them; do the first step in "
           "an earlier launch, or from the host";
  }
  if (one_line) {
    return fmt::format(
        "threads do not keep in step: end each turn of a loop with a barrier{}. If a slot is read "
        "and overwritten in the same turn, also read it into a variable and wait before writing. "
        "If all add into one element, use an atomic",
        earlier.thread / sim::kLanes == later.thread / sim::kLanes
            ? " (__syncwarp() if only one warp takes part)"
            : "");
  }
  return "put __syncthreads() between the two. A loop needs it twice: after the writes, and again "
         "after the reads, before the next turn writes";
}

}  // namespace

Finding describe_race(const Casebook& book, const sim::Launch& launch, const Race& race) {
  const RaceSide& first = race.culprit();
  const RaceSide& second = &first == &race.earlier ? race.later : race.earlier;
  const bool one_block = first.block == second.block;
  Finding finding{
      .kind = race.region.kind == Region::Kind::shared ? Kind::shared_race : Kind::global_race,
      .help = advice(book, race)};
  for (const RaceSide* side : {&first, &second}) {
    const std::string block = one_block ? "" : " of " + block_name(launch.grid, side->block);
    point_at(
        finding, book, *side->step,
        fmt::format("{}{} {}", thread_name(launch.block, side->thread), block, verb(side->intent)));
  }
  const std::string element = ArrayName::in_kernel(book, race.region, finding.locations.front())
                                  .element(static_cast<s64>(race.offset));
  std::string actions = participle(first.intent);
  if (first.intent != second.intent) {
    actions += " and " + participle(second.intent);
  } else if (first.intent == Intent::write) {
    actions = "given different values";
  }
  finding.message = fmt::format(
      "{} is {} by {}", element, actions,
      one_block ? "two threads with no barrier between" : "two blocks in no fixed order");
  if (one_block) {
    finding.notes.push_back("first seen in " + block_name(launch.grid, first.block));
  }
  if (race.region.variable == launch.kernel->dynamic_shared && race.region.variable != nullptr &&
      first.intent == second.intent && first.step != second.step) {
    finding.notes.emplace_back("all `extern __shared__` arrays start at the same address");
  }
  return finding;
}

}  // namespace clinic::checks
