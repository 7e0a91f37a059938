// The mark that a verdict earns.
#pragma once

#include <cstdint>

#include "grader/classroom/gradebook.hpp"
#include "grader/classroom/marking/scheme.hpp"

namespace clinic::classroom {

// What is at stake in one lesson.
struct Stakes {
  double weight = kDefaultWeight;
  Credit credit = kDefaultCredit;
  report::Stage starter_stage = report::Stage::build;  // Earlier stages were passed as handed out.
  std::uint64_t input_bytes = 0;                       // At the lesson's size.
};

// Only a pass earns the whole weight. Anything else earns the share of the stages that it passed,
// from the starter's up to its own failure, rounded down to a hundredth.
Mark mark_verdict(const report::Verdict& verdict, const Stakes& stakes);

}  // namespace clinic::classroom
