#include "cli/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <set>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "grader/diagnose.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"

namespace clinic::cli {
namespace {

grader::BuildRequest build_request(const RunOptions& options) {
  grader::BuildRequest request{.definitions = options.definitions, .standard = options.standard};
  std::set<std::filesystem::path> seen;  // Patterns such as `main.cu *.cu` name a file twice.
  for (const std::string& file : options.files) {
    if (!std::filesystem::is_regular_file(file)) {
      throw std::invalid_argument(fmt::format(
          "{} is not a file{}", file,
          seen.empty() || is_source_name(file) ? "" : "; the program's own arguments go after --"));
    }
    if (seen.insert(std::filesystem::canonical(file)).second) request.sources.emplace_back(file);
  }
  for (const std::string& folder : options.include_folders) {
    if (!std::filesystem::is_directory(folder)) {
      throw std::invalid_argument(fmt::format("-I {} is not a folder", folder));
    }
    request.include_folders.emplace_back(folder);
  }
  return request;
}

}  // namespace

int run(const RunOptions& options) {
  const bool only_json = options.json == "-";
  require_place_for("--json", options.json, options.files);
  require_place_for("--json", options.json, options.arguments);
  grader::RunSettings settings{
      .arguments = options.arguments, .profile = options.profile, .output_to_errors = only_json};
  if (options.budget) {
    if (!(*options.budget >= 1 && *options.budget <= 1e18)) {
      throw std::invalid_argument("--budget takes a number from 1 to 1e18, such as 5e10");
    }
    settings.budget = static_cast<std::uint64_t>(*options.budget);
  }
  const report::Diagnosis diagnosis = grader::diagnose(build_request(options), settings);

  if (!only_json) {
    // An interrupted launch leaves its progress line.
    const bool erases = diagnosis.interrupted && isatty(STDERR_FILENO) != 0;
    const std::string text =
        (erases ? "\x1b[K" : "") + report::Terminal::for_standard_error().render(diagnosis) +
        report::pointer_to_explanation(diagnosis.findings, grader::command_name());
    std::fputs(text.c_str(), stderr);
  }
  write_json(options.json, report::to_json_text(diagnosis));
  if (diagnosis.interrupted) return 128 + grader::interrupting_signal();
  using Result = report::Diagnosis::Result;
  if (diagnosis.result() == Result::clean) return kPassed;
  return diagnosis.result() == Result::faulty ? kFault : kNotJudged;
}

}  // namespace clinic::cli
