#include "cli/run.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <set>
#include <stdexcept>

#include "cli/command.hpp"
#include "grader/diagnose.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"

namespace clinic::cli {
namespace {

bool is_source_name(const std::filesystem::path& file) {
  static const std::set<std::filesystem::path> extensions{".cu",  ".cuh", ".c", ".cc",
                                                          ".cpp", ".cxx", ".h", ".hpp"};
  return extensions.contains(file.extension());
}

// Before the run, which may be long.
void require_place_for_json(const std::filesystem::path& json, const RunOptions& options) {
  std::error_code missing;
  bool overwrites = is_source_name(json);
  for (const auto& inputs : {options.files, options.arguments}) {
    for (const std::string& input : inputs) {
      overwrites = overwrites || std::filesystem::equivalent(json, input, missing);
    }
  }
  if (overwrites) {
    throw std::invalid_argument(
        fmt::format("--json would overwrite {}; name a file for the report, such as report.json",
                    json.string()));
  }
  const std::filesystem::path target =
      std::filesystem::exists(json) ? json : std::filesystem::absolute(json).parent_path();
  if (std::filesystem::is_directory(json) || access(target.c_str(), W_OK) != 0) {
    throw std::invalid_argument(fmt::format("--json cannot write the file {}", json.string()));
  }
}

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
  if (options.json && !only_json) require_place_for_json(*options.json, options);
  grader::RunSettings settings{
      .arguments = options.arguments, .profile = options.profile, .output_to_errors = only_json};
  if (options.budget) {
    if (!(*options.budget >= 1 && *options.budget <= 1e18)) {
      throw std::invalid_argument("--budget takes a number from 1 to 1e18, such as 5e10");
    }
    settings.budget = static_cast<std::uint64_t>(*options.budget);
  }
  const report::Diagnosis diagnosis = grader::diagnose(build_request(options), settings);

  if (only_json) {
    fmt::print("{}", report::to_json_text(diagnosis));
  } else {
    std::signal(SIGPIPE, SIG_IGN);  // The JSON is due even if nobody reads to the report's end.
    // An interrupted launch leaves its progress line.
    const bool erases = diagnosis.interrupted && isatty(STDERR_FILENO) != 0;
    const std::string text =
        (erases ? "\x1b[K" : "") + report::Terminal::for_standard_error().render(diagnosis) +
        report::pointer_to_explanation(diagnosis.findings, grader::command_name());
    std::fputs(text.c_str(), stderr);
    if (options.json) grader::write_file(*options.json, report::to_json_text(diagnosis));
  }
  if (diagnosis.interrupted) return 128 + SIGINT;
  using Result = report::Diagnosis::Result;
  if (diagnosis.result() == Result::clean) return kPassed;
  return diagnosis.result() == Result::faulty ? kFault : kNotJudged;
}

}  // namespace clinic::cli
