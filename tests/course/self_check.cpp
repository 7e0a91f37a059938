// The course's self-check. It grades the starters as released, never the student's own files.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>

#include "grader/files.hpp"
#include "grader/grade.hpp"
#include "grader/installation.hpp"
#include "grader/starter.hpp"
#include "report/terminal.hpp"

using namespace clinic;
using namespace clinic::grader;
using report::Verdict;

namespace {

std::string shown(const Verdict& verdict) {
  return report::Terminal(false, installation().course).render(verdict);
}

// Each variant keeps its path from run to run, so that the compile cache can serve it.
Verdict grade_variant(const Lesson& lesson, const std::string& name, const std::string& source) {
  const auto file = installation().build / "self-check" / lesson.name / (name + ".cu");
  replace_file(file, source);
  return grade(lesson, file, {.backend = Backend::simulator});
}

void check_solution(const Lesson& lesson) {
  const Verdict verdict = grade(lesson, lesson.solution_file);
  INFO(shown(verdict));
  CHECK(verdict.passed());
  for (const report::StageResult& stage : verdict.stages) {
    if (stage.stage != report::Stage::gpu) CHECK(stage.status == report::Status::passed);
  }
  for (const report::Finding& finding : verdict.findings) {
    CHECK(finding.severity == report::Severity::note);
  }
}

void check_starter(const Lesson& lesson, const Starter& starter) {
  const Verdict verdict = grade_variant(lesson, "starter", starter.text());
  INFO(shown(verdict));
  CHECK(fails_as_declared(lesson, verdict));
}

void check_each_fault_alone(const Lesson& lesson, const Starter& starter) {
  for (const int hunk : lesson.harmless_alone) CHECK((hunk >= 1 && hunk <= starter.hunks()));
  for (int hunk = 1; hunk <= starter.hunks(); ++hunk) {
    const Verdict verdict =
        grade_variant(lesson, "fault-" + std::to_string(hunk), starter.with_only_fault(hunk));
    INFO("with only the fault of hunk ", hunk, ":\n", shown(verdict));
    const bool harmless = std::ranges::count(lesson.harmless_alone, hunk) > 0;
    CHECK(verdict.passed() == harmless);
    // Half a fix that merely does not compile would prove nothing.
    CHECK(verdict.judged);
    CHECK(verdict.failed_stage() != report::Stage::build);
  }
}

// An allocation or a grid that only fits the lesson's size must be too small at some other.
void check_sizes_go_beyond(const Lesson& lesson) {
  if (lesson.problem->entry == problems::Entry::device_function) return;  // It allocates nothing.
  const auto measures = [](const Trial& trial) {
    std::vector<std::size_t> all(trial.data->shape.begin(), trial.data->shape.end());
    for (const problems::Array& input : trial.data->inputs) all.push_back(input.cells());
    all.push_back(trial.data->expected.front().blank.cells());
    return all;
  };
  const std::vector<Trial> trials =
      plan_trials(*lesson.problem, lesson.size, problems::kDefaultSeed, lesson.more_sizes);
  const std::vector<std::size_t> own = measures(trials.front());
  for (std::size_t i = 0; i < own.size(); ++i) {
    CHECK_MESSAGE(std::ranges::any_of(
                      trials, [&](const Trial& trial) { return measures(trial)[i] > own[i]; }),
                  "no size has an extent or an array beyond ", own[i], "; add one to more_sizes");
  }
}

// The lessons before the ones on speed, which have few right answers.
constexpr const char* kLastWithRepairs = "26";

void check_repairs(const Lesson& lesson) {
  int right_repairs = 0;
  std::error_code none;
  for (const auto& entry :
       std::filesystem::directory_iterator(lesson.solution_file.parent_path() / "repairs", none)) {
    const std::string name = entry.path().stem();
    INFO(entry.path().string());
    const bool right = name.starts_with("right_");
    REQUIRE((entry.path().extension() == ".patch" && (right || name.starts_with("wrong_"))));
    const Patch repair(lesson.solution_file, entry.path(), Patch::Direction::from_solution,
                       "docs/authors.md says how to record it");
    const Verdict verdict = grade_variant(lesson, name, repair.variant());
    INFO(shown(verdict));
    CHECK(verdict.passed() == right);
    CHECK(verdict.judged);
    CHECK(verdict.failed_stage() != report::Stage::build);
    right_repairs += right ? 1 : 0;
  }
  if (lesson.number() <= kLastWithRepairs) CHECK(right_repairs > 0);
}

}  // namespace

TEST_CASE("each starter fails as declared, and each solution passes") {
  // Not a SUBCASE for each: doctest 2.4.9 never ends when a filter leaves some of them out.
  const char* const only = std::getenv("CLINIC_LESSON");
  for (const Lesson& lesson : load_lessons(installation().course)) {
    if (only != nullptr && lesson.name != only) continue;
    INFO(lesson.name);
    const Starter starter(lesson);
    check_solution(lesson);
    check_starter(lesson, starter);
    check_repairs(lesson);
    check_sizes_go_beyond(lesson);
    if (lesson.is_case()) check_each_fault_alone(lesson, starter);
  }
}
