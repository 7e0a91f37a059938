// Grading papers in the sandbox, one to a core.
#pragma once

#include <cstddef>
#include <functional>
#include <stop_token>
#include <vector>

#include "grader/classroom/marking/marking.hpp"
#include "grader/sandbox.hpp"

namespace clinic::classroom {

using ProgressReport = std::function<void(std::size_t done, const Failures& so_far)>;

struct Workforce {
  int jobs = 1;
  std::stop_token stop;
  ProgressReport on_progress;  // Called after each paper, by one thread at a time.
};

// Stores each verdict as soon as it is known. Papers of one lesson should be together, because they
// share its trials. Throws grader::Cancelled after Ctrl-C or a stop.
Failures grade_papers(const std::vector<Paper>& papers, const Results& results,
                      const grader::Sandbox& sandbox, const Workforce& workforce);

}  // namespace clinic::classroom
