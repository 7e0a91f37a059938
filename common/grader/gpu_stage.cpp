#include "grader/gpu_stage.hpp"

#include <algorithm>
#include <stdexcept>

#include "grader/gpu.hpp"
#include "grader/probe.hpp"
#include "grader/stages.hpp"

namespace clinic::grader {
namespace {

// Twice the largest trial's arrays, which leaves room for a program's own.
std::size_t device_bytes_for(const std::vector<Trial>& trials) {
  std::size_t most = 0;
  for (const Trial& trial : trials) {
    most = std::max(most, trial.data->input_bytes() + trial.data->output_bytes());
  }
  return 2 * most;
}

}  // namespace

GpuStage::GpuStage(BuildRequest request) {
  std::packaged_task<Built(std::stop_token)> task(
      [this, request = std::move(request)](const std::stop_token& stop) mutable {
        if (!find_gpu().gpu) throw std::runtime_error(find_gpu().why_not);
        request.gpu_architecture = find_gpu().gpu->architecture;
        return build_or_blame_tools(request, scratch_.path(), stop);
      });
  built_ = task.get_future();
  builder_ = std::jthread(std::move(task));
}

void GpuStage::run(report::Verdict& verdict, std::vector<Trial> trials,
                   const std::vector<Outcome>& simulated, int host_seconds,
                   const std::stop_token& stop) {
  using report::Stage;
  const std::size_t bytes = device_bytes_for(trials);
  const int room = require_free_gpu(bytes);
  const Built built = built_.get();
  if (!built.succeeded()) {
    stop_at(verdict, simulated.empty() ? Stage::build : Stage::gpu, built.findings);
    return;
  }
  // Refusing a bad file needs no GPU. Those trials come last, so the others keep their numbers.
  std::erase_if(trials, [](const Trial& trial) { return !trial.files.culprit.empty(); });
  for (Trial& trial : trials) trial.guarded = true;
  const std::vector<Outcome> outcomes = run_trials({.program = built.file,
                                                    .simulated = false,
                                                    .host_seconds = host_seconds,
                                                    .stop = stop,
                                                    .one_core = room < kMostGpuProcesses},
                                                   trials);
  const Gpu& gpu = *find_gpu().gpu;
  if (!outcomes.back().sound()) {  // Another program may have come meanwhile.
    if (require_free_gpu(bytes) < std::min(room, kMostGpuProcesses)) {
      throw std::runtime_error("the GPU is busy: another program took its memory");
    }
    require_working_tools(gpu.architecture, stop);
  }
  set_stage(verdict, Stage::build, report::Status::passed);
  judge_gpu(verdict, gpu.name, trials, outcomes, simulated);
}

}  // namespace clinic::grader
