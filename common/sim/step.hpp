// Instructions made ready to run: each knows its operands' slots and the code that carries it out.
#pragma once

#include <functional>
#include <vector>

#include "sim/region.hpp"

namespace clinic::sim {

class Image;
struct Context;
struct Exchange;
struct Step;

// Computes one result in all 32 lanes from up to three inputs.
using Lanewise = void (*)(void* result, const void* a, const void* b, const void* c);
using Effect = std::function<void(const Step&, Context&)>;
// Tries the commonest case of a step, in a warp with no undefined register. It returns false,
// having done nothing that matters, if the general way is needed.
using Quick = bool (*)(const Step&, Context&);
using Collective = std::function<void(Exchange&)>;

enum class Control : u8 {
  lanewise,
  effect,
  jump,
  jump_table,
  call,
  ret,
  exit,
  barrier,
  collective,  // Waits for the lanes in its mask, which is its last input.
  whole_warp,  // An effect that needs all 32 lanes.
};

// How undefined inputs reach the results.
enum class Flow : u8 {
  compute,
  move,
  select,
  conjunction,  // Of predicates: a defined `false` decides it.
  disjunction,
  bit_field,  // The word is then defined in part, if what is inserted is.
  own,        // The step sees to it.
};

// A call's arguments are copied between the local memory of two frames.
struct FramePart {
  u32 offset = 0;
  u32 bytes = 0;
};

enum class BarrierMode : u8 { wait, arrive, count, all, any };

struct Step {
  Control control = Control::effect;
  Flow flow = Flow::compute;
  bool guarded = false;
  bool overwrites = false;  // No idle lane needs what `result` holds.
  u32 target = 0;           // A jump's step, or a direct call's function.
  Lanewise lanewise = nullptr;
  Quick quick = nullptr;           // When all 32 lanes take part,
  Quick quick_for_some = nullptr;  // and when they do not.
  // For those three to reach at once; the lists below repeat them.
  Slot result;
  std::array<Slot, 3> sources;
  u64 offset = 0;
  bool undisturbed = false;

  Slot guard;
  Effect effect;

  std::vector<Slot> results;
  std::vector<Slot> inputs;
  Collective collective;
  std::vector<u32> targets;
  std::vector<FramePart> arguments;
  std::vector<FramePart> returns;
  BarrierMode barrier = BarrierMode::wait;

  u32 id = 0;  // Unique in its image, and consecutive in its routine.
  const Image* image = nullptr;
  const ptx::Instruction* instruction = nullptr;
};

// A function made ready to run. Its frame holds, for each thread, its parameters, its local arrays
// and the arguments of its own calls, in that order.
struct Routine {
  std::vector<Step> steps;
  std::vector<Unit> constants;
  u32 register_units = 0;
  u32 zeroed_units = 0;
  u32 frame_bytes = 0;
  u32 addressable_bytes = 0;  // Up to the end of the local arrays.
  // How a warp's frame starts, lane after lane: only its local arrays are undefined. Empty if it
  // has none.
  std::vector<Mark> fresh_marks;
  std::vector<FramePart> parameters;
  std::vector<FramePart> returns;
};

}  // namespace clinic::sim
