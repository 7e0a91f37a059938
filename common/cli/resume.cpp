#include "cli/resume.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "cli/list.hpp"
#include "cli/output.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"

namespace clinic::cli {

void print_directions(const grader::Lesson& lesson, const std::vector<grader::Lesson>& lessons) {
  const auto terminal = report::Terminal::for_standard_output();
  const Progress progress = Progress::of_course();
  fmt::print("{}\n", progress_line(progress, lessons));
  if (progress.is_solved(lesson)) return;
  if (lesson.name == lessons.front().name) {
    fmt::print("New to CUDA? Start with {}\n",
               terminal.shorten(grader::installation().docs / "primer.md"));
  }
  fmt::print("Read  {}\nEdit  {}\n", terminal.shorten(walkthrough_of(lesson)),
             terminal.shorten(lesson.student_file));
}

int resume() {
  const auto lessons = grader::load_lessons(grader::installation().course);
  Progress progress = Progress::of_course();
  for (const grader::Lesson& lesson : lessons) {
    if (progress.is_solved(lesson)) continue;
    const report::Verdict verdict = progress.attempt(lesson);
    fmt::print("{}\n", report_text(verdict));
    std::fflush(stdout);
    if (verdict.passed()) continue;

    print_directions(lesson, lessons);
    fmt::print("Then run {0} again, or leave {0} watch running. Stuck? {0} hint\n",
               grader::command_name());
    return kPassed;
  }
  fmt::print("{}\nYou have finished the course.\n", progress_line(progress, lessons));
  return kPassed;
}

}  // namespace clinic::cli
