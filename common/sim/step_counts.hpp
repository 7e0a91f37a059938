// How often the warps of a launch ran each step, and how often they split at it.
#pragma once

#include <vector>

#include "sim/events.hpp"

namespace clinic::sim {

class StepCounts {
 public:
  void clear(const Kernel& kernel);

  void add_run(const Step* first, const Step* end) {
    ++changes_[first->id].runs;
    --changes_[first->id + (end - first)].runs;
  }
  void add_split(const Step& step) { ++changes_[step.id].splits; }

  [[nodiscard]] std::vector<StepCount> of(const Routine& routine) const;

 private:
  // By id. A step's runs are kept less those of the step before it, so that a straight run of any
  // length is counted at its two ends.
  std::vector<StepCount> changes_;
};

}  // namespace clinic::sim
