// The `gpu` stage: repeating a file's trials on a real device.
#pragma once

#include <future>
#include <thread>
#include <vector>

#include "grader/build.hpp"
#include "grader/files.hpp"
#include "grader/runner.hpp"
#include "report/verdict.hpp"

namespace clinic::grader {

// Looks for a GPU and builds for it in the background, and gives up when it is destroyed.
class GpuStage {
 public:
  explicit GpuStage(BuildRequest request);

  // `simulated` is empty if the simulator did not run. Throws std::runtime_error, with the verdict
  // unchanged, if there is no GPU or it cannot be used.
  void run(report::Verdict& verdict, std::vector<Trial> trials,
           const std::vector<Outcome>& simulated, int host_seconds, const std::stop_token& stop);

 private:
  ScratchFolder scratch_;
  std::future<Built> built_;
  std::jthread builder_;
};

}  // namespace clinic::grader
