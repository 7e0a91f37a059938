#include "cli/check.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "grader/files.hpp"
#include "grader/verdict_cache.hpp"
#include "report/html_page.hpp"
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

int check(const CheckOptions& options) {
  require_place_for("--json", options.json, {options.file.value_or("")});
  require_place_for("--html", options.html, {options.file.value_or("")});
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

  if (options.json != "-") fmt::print("{}", report_text(verdict));
  write_json(options.json, report::to_json_text(verdict));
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
