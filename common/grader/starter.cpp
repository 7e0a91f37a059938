#include "grader/starter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "report/text.hpp"

namespace clinic::grader {

Starter::Starter(const Lesson& lesson) {
  if (lesson.has_solution()) {
    text_ = fix_.emplace(lesson.solution_file, patch_path(lesson), Patch::Direction::to_solution,
                         "`clinic starters --record` writes it")
                .variant();
  } else if (const auto stored = report::read_file(lesson.starter_file)) {
    text_ = report::plain_lines(*stored);
  } else {
    throw std::runtime_error(fmt::format("the starter of {} is lost: there is neither {} nor {}",
                                         lesson.name, lesson.starter_file.string(),
                                         lesson.solution_file.string()));
  }
}

bool fails_as_declared(const Lesson& lesson, const report::Verdict& verdict) {
  return verdict.failed_stage() == lesson.starter_stage &&
         std::ranges::any_of(verdict.findings, [&](const report::Finding& finding) {
           return finding.kind == lesson.starter_finding &&
                  finding.severity == report::Severity::error;
         });
}

std::filesystem::path patch_path(const Lesson& lesson) {
  return lesson.solution_file.parent_path() / "fix.patch";
}

std::string current_patch(const Lesson& lesson) {
  const std::string label = fmt::format("--label=lessons/{}/kernel.cu", lesson.name);
  std::string patch =
      diff(lesson.student_file, solution_of(lesson), {"-U0", "--strip-trailing-cr", label, label});
  if (patch.empty()) {
    throw std::runtime_error(
        fmt::format("{} equals its solution, so it is no starter", lesson.student_file.string()));
  }
  return patch;
}

}  // namespace clinic::grader
