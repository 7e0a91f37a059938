#include "grader/sandbox.hpp"

#include <stdexcept>
#include <utility>

#include "grader/process.hpp"

namespace clinic::grader {

Sandbox::Sandbox(SandboxSettings settings) : settings_(std::move(settings)) {
  if (settings_.confinement != Confinement::bubblewrap) return;
  const ProcessResult probe =
      run_process({.arguments = {"bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"}});
  if (!probe.succeeded()) throw std::runtime_error("no sandbox can be made: " + probe.output);
}

}  // namespace clinic::grader
