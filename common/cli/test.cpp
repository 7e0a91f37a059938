#include "cli/test.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/command.hpp"
#include "grader/course_copy.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/starter.hpp"
#include "grader/verdict_cache.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

// Prints the verdict too, unless it is `expected`.
bool print_test(const std::string& claim, bool expected, const report::Verdict& verdict) {
  if (!expected) fmt::print("{}", report::Terminal::for_standard_output().render(verdict));
  fmt::print("{:<6}  {}\n", expected ? "ok" : "WRONG", report::printable(claim));
  std::fflush(stdout);
  return expected;
}

// What can be tested where the project's suites are not: that this machine grades as it should.
int test_lessons(const std::vector<std::string>& names) {
  const auto all = grader::load_lessons(grader::installation().course);
  std::vector<grader::Lesson> lessons = names.empty() ? all : std::vector<grader::Lesson>();
  for (const std::string& name : names) {
    if (name.starts_with('-')) {
      throw std::invalid_argument("here, test takes the names of lessons, and no options");
    }
    lessons.push_back(grader::lesson_named(all, name));
  }
  fmt::print("Grading the lessons as they were released. Your files are not read.\n");
  const grader::GradeOptions options{.backend = grader::Backend::simulator};
  bool sound = true;
  for (const grader::Lesson& lesson : lessons) {
    const auto folder = grader::installation().state / "released";
    for (const auto& [path, file] : grader::exercise_copy(lesson)) {
      if (report::read_file(folder / path) != file.content) {
        grader::replace_file(folder / path, file.content);
      }
    }
    const report::Verdict broken =
        grader::recall_or_grade(lesson, folder / "lessons" / lesson.name / "kernel.cu", options);
    sound &= print_test(lesson.name + ": the starter fails as it should",
                        grader::fails_as_declared(lesson, broken), broken);
    if (!lesson.has_solution()) continue;
    const report::Verdict fixed = grader::recall_or_grade(lesson, lesson.solution_file, options);
    sound &= print_test(lesson.name + ": the solution passes", fixed.passed(), fixed);
  }
  return sound ? kPassed : kFault;
}

}  // namespace

int test(const std::vector<std::string>& arguments) {
  const grader::Installation& paths = grader::installation();
  if (paths.ctest.empty() || paths.course != paths.source) return test_lessons(arguments);
  // Tests that are interrupted cannot remove their own folders. Some run programs as other users.
  const grader::ScratchFolder scratch;
  std::filesystem::permissions(scratch.path(),
                               std::filesystem::perms::all | std::filesystem::perms::sticky_bit);
  grader::Command command{
      .arguments = {paths.ctest, "--test-dir", paths.build, "--output-on-failure",
                    "--no-tests=error", "--parallel", std::to_string(grader::usable_cores())},
      .environment = {{"TMPDIR", scratch.path()}}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  const grader::ProcessResult result = grader::run_attached(paths.ctest, command, false);
  grader::throw_if_interrupted();
  return result.succeeded() ? kPassed : kFault;
}

}  // namespace clinic::cli
