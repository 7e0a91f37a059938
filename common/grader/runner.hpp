// Running trials of a built lesson, on the simulator or a GPU, on all cores.
#pragma once

#include <filesystem>
#include <stop_token>
#include <string>
#include <vector>

#include "grader/sandbox.hpp"
#include "grader/trial.hpp"
#include "report/run_record.hpp"

namespace clinic::grader {

inline constexpr std::size_t kShownOutput = 4096;
// Each process takes several hundred megabytes of the GPU for its context.
inline constexpr int kMostGpuProcesses = 3;

struct Runner {
  std::filesystem::path program;
  bool simulated = true;
  bool profile_first = false;  // Have the simulator judge the first trial's efficiency.
  int host_seconds = 0;        // Allowed for host code, on top of what the kernels may take.
  std::stop_token stop;
  std::filesystem::path trace;  // Where the simulator leaves its trace, if it is to keep one.
  const Cell* cell = nullptr;   // Confines each trial.
  bool one_core = false;
};

struct Outcome {
  std::vector<report::Finding> findings;  // Causes first.
  std::vector<report::KernelCounters> counters;
  std::vector<problems::Array> outputs;
  std::string printed;
  bool complete = false;  // The program ran to its end, and so did every check.
  std::uint64_t ways_to_fail = 0;
  report::Work work;

  // Complete, with no error. Efficiency is the lesson's to judge.
  [[nodiscard]] bool sound() const;
};

// The outcomes in the trials' order, up to and including the first that is not sound.
std::vector<Outcome> run_trials(const Runner& runner, const std::vector<Trial>& trials);

}  // namespace clinic::grader
