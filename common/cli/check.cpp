#include "cli/check.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/verdict_cache.hpp"
#include "report/html_page.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

grader::GradeOptions grade_options(const CheckOptions& options, const grader::Lesson& lesson) {
  grader::GradeOptions result;
  if (options.backend == "sim") result.backend = grader::Backend::simulator;
  if (options.backend == "gpu") result.backend = grader::Backend::gpu;
  if (options.size) result.size = problems::parse_shape(*lesson.problem, *options.size);
  return result;
}

}  // namespace

void refuse_to_overwrite_source(const std::filesystem::path& output,
                                const std::filesystem::path& source, std::string_view option) {
  std::error_code missing;
  if (output.extension() == ".cu" || output.extension() == ".cuh" ||
      std::filesystem::equivalent(output, source, missing)) {
    throw std::invalid_argument(
        fmt::format("{} would overwrite the source file {}; to grade it, use check --file", option,
                    output.string()));
  }
}

int check(const CheckOptions& options) {
  refuse_to_overwrite_source(options.json.value_or(""), options.file.value_or(""));
  refuse_to_overwrite_source(options.html.value_or(""), options.file.value_or(""), "--html");
  const grader::Lesson lesson = named_or_current(options.lesson);
  grader::GradeOptions settings = grade_options(options, lesson);
  report::Trace trace;
  const bool afresh = options.html.has_value();  // A remembered verdict has no trace.
  if (options.html) settings.trace = &trace;
  const report::Verdict verdict =
      options.solution || options.file
          ? grader::recall_or_grade(
                lesson,
                options.file ? std::filesystem::path(*options.file) : grader::solution_of(lesson),
                settings, afresh)
          : Progress::of_course().attempt(lesson, settings, afresh);

  if (options.json == "-") {
    fmt::print("{}", report::to_json_text(verdict));
  } else {
    fmt::print("{}{}", report::Terminal::for_standard_output().render(verdict),
               report::pointer_to_explanation(verdict.findings, grader::command_name()));
    std::fflush(stdout);
    if (options.json) grader::write_file(*options.json, report::to_json_text(verdict));
  }
  if (options.html) {
    grader::write_file(*options.html, report::to_html_page(verdict, trace));
    if (options.json != "-") {
      fmt::print("To explore this run, open {} in a browser.\n", report::printable(*options.html));
    }
  }
  if (!verdict.judged) return kNotJudged;
  return verdict.passed() ? kPassed : kFault;
}

}  // namespace clinic::cli
