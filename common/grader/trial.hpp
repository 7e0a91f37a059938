// A trial: one run of the student's program on one set of inputs.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "problems/problem.hpp"
#include "problems/program_files.hpp"

namespace clinic::grader {

struct TrialData {
  problems::Shape shape;
  std::vector<problems::Array> inputs;
  std::vector<problems::Expected> expected;

  [[nodiscard]] std::size_t input_bytes() const;
  [[nodiscard]] std::size_t output_bytes() const;
};

struct Trial {
  const problems::Problem* problem = nullptr;
  std::shared_ptr<const TrialData> data;
  problems::InputFiles files;  // For a whole program.
  // Spare bytes follow each output, to catch host code that writes past it. Most simulated trials
  // have none, so that the runtime knows the buffer's true end and can name the line at fault.
  bool guarded = false;
  // If not 0, the runtime fails in the way of this number. Had it not, the program would print
  // this.
  std::uint64_t failing_call = 0;
  std::string usual_output;
  bool idle_kernels = false;  // Launches succeed, but run nothing.

  // "at size 7x13", or "when AW.dat is missing".
  [[nodiscard]] std::string circumstances() const;
};

// The trial at `size` first, then the problem's awkward shapes, `more_sizes` and, for a program,
// awkward files.
std::vector<Trial> plan_trials(const problems::Problem& problem, const problems::Shape& size,
                               std::uint64_t seed,
                               const std::vector<problems::Shape>& more_sizes = {});

// Where in that plan the last of the awkward shapes is.
inline std::size_t large_trial(const problems::Problem& problem) {
  return problem.awkward_shapes.size();
}

}  // namespace clinic::grader
