#include "grader/probe.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "grader/files.hpp"
#include "grader/simulator_environment.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

bool lies_in(const report::Finding& finding, const std::vector<fs::path>& sources) {
  if (finding.locations.empty()) return false;
  return std::ranges::any_of(sources, [&](const fs::path& source) {
    std::error_code missing;
    return fs::equivalent(finding.locations.front().file, source, missing);
  });
}

}  // namespace

std::optional<std::string> probe_failure(const BuildRequest& request, const fs::path& scratch,
                                         const std::stop_token& stop) {
  const Built built = build_program(request, scratch, stop);
  if (!built.succeeded()) {
    std::string why = built.findings.front().message;
    for (const std::string& note : built.findings.front().notes) why += '\n' + note;
    return why;
  }
  Command command{.arguments = {built.file}, .folder = scratch};
  const fs::path record = scratch / "record.json";
  if (!request.gpu_architecture) prepare_for_simulator(command, record);
  command.environment[report::kCoresVariable] = "1";
  const ProcessResult result = run_in(request.cell, command, scratch, stop);
  if (!result.succeeded()) return "it does not run\n" + result.output;
  if (request.gpu_architecture) return std::nullopt;
  const auto found = report::read_record(record).value_or(report::RunRecord{}).findings;
  if (found.size() != 1 || found[0].kind != report::Kind::leak) return "the simulator misjudges it";
  if (!lies_in(found[0], request.sources)) return "addr2line gives no lines";
  return std::nullopt;
}

void require_working_tools(const std::optional<std::string>& gpu_architecture,
                           const std::stop_token& stop) {
  const ScratchFolder scratch;
  const fs::path source = scratch.path() / "probe.cu";
  write_file(source, kProbeProgram);
  const BuildRequest request{.sources = {source}, .gpu_architecture = gpu_architecture};
  if (const auto why = probe_failure(request, scratch.path(), stop)) {
    throw std::runtime_error(fmt::format("even a small, correct program fails on this {}: {}",
                                         gpu_architecture ? "GPU" : "machine", *why));
  }
}

Built build_or_blame_tools(const BuildRequest& request, const fs::path& scratch,
                           const std::stop_token& stop) {
  Built built = build_program(request, scratch, stop);
  if (!built.succeeded() && !lies_in(built.findings.front(), request.sources)) {
    require_working_tools(request.gpu_architecture, stop);
  }
  return built;
}

}  // namespace clinic::grader
