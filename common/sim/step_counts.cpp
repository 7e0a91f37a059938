#include "sim/step_counts.hpp"

#include <algorithm>

namespace clinic::sim {

void StepCounts::clear(const Kernel& kernel) {
  changes_.resize(kernel.image->step_count());
  for (const Routine* routine : kernel.routines) {
    std::fill_n(&changes_[routine->steps.front().id], routine->steps.size() + 1, StepCount{});
  }
}

std::vector<StepCount> StepCounts::of(const Routine& routine) const {
  std::vector<StepCount> counts;
  counts.reserve(routine.steps.size());
  u64 runs = 0;
  for (const Step& step : routine.steps) {
    runs += changes_[step.id].runs;
    counts.push_back({runs, changes_[step.id].splits});
  }
  return counts;
}

}  // namespace clinic::sim
