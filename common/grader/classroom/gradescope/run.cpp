#include "grader/classroom/gradescope/run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <stdexcept>

#include "grader/classroom/gradescope/results.hpp"
#include "grader/classroom/marking/papers.hpp"
#include "grader/classroom/submissions/collect.hpp"
#include "grader/files.hpp"
#include "grader/process.hpp"
#include "grader/starter.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

// A submission that is refused whole is explained to its student, as a single file would be.
Roster collect_submission(const Autograder& autograder, const std::filesystem::path& submission,
                          const std::filesystem::path& store) {
  try {
    return collect_one(submission, autograder.course, autograder.scheme.lessons, store);
  } catch (const std::system_error&) {
    throw;
  } catch (const std::runtime_error& refusal) {
    return {.students = {Student()}, .unplaced = {{"the submission", refusal.what(), 0}}};
  }
}

// A file that hangs may use what the later ones can spare, and no more.
std::chrono::milliseconds share_of_time(std::chrono::steady_clock::time_point deadline, int later) {
  const auto left = deadline - std::chrono::steady_clock::now();
  return std::chrono::duration_cast<std::chrono::milliseconds>(
      std::max(left / (later + 1), left - later * kTimeForLesson));
}

// Nothing if the time runs out.
std::optional<Failures> grade_in_time(const Paper& paper, const Results& results,
                                      const grader::Sandbox& sandbox,
                                      std::chrono::milliseconds time) {
  std::stop_source stop;
  auto grading = std::async(std::launch::async, [&] {
    return grade_papers({paper}, results, sandbox, {.stop = stop.get_token()});
  });
  if (grading.wait_for(time) == std::future_status::timeout) stop.request_stop();
  try {
    return grading.get();
  } catch (const grader::Cancelled&) {
    grader::throw_if_interrupted();
    return std::nullopt;
  }
}

}  // namespace

Gradebook grade_submission(const Autograder& autograder, const grader::Sandbox& sandbox,
                           const std::filesystem::path& submission,
                           const std::filesystem::path& results_file) {
  const auto deadline = std::chrono::steady_clock::now() + autograder.settings.time;
  std::filesystem::remove(results_file);
  const grader::ScratchFolder scratch;
  const Roster roster =
      collect_submission(autograder, submission, Results::texts_in(scratch.path()));
  const Results results(scratch.path(), autograder.settings.seed, autograder.scheme.lessons);
  const Marking marking(autograder.scheme, roster, results);

  Failures failures;
  const auto publish = [&] {
    Gradebook book = marking.gradebook(failures);
    const WorkLoader load = std::bind_front(&Marking::work, &marking);
    grader::replace_file(results_file,
                         gradescope_results(book, load, autograder.settings.visibility));
    return book;
  };
  Gradebook book = publish();

  const std::vector<Paper> papers = marking.ungraded();
  auto later = static_cast<int>(papers.size());
  std::size_t broken = 0;
  for (const Paper& paper : papers) {
    const auto failed = grade_in_time(paper, results, sandbox, share_of_time(deadline, --later));
    if (failed) {
      broken += failed->size();
      failures.insert(failed->begin(), failed->end());
    } else {
      failures.emplace(results.key(paper), "it ran out of the time that it has for this file");
    }
    book = publish();
  }
  if (broken > 0 && broken == papers.size()) {
    std::filesystem::remove(results_file);
    throw std::runtime_error("no file could be graded: " + failures.begin()->second);
  }
  return book;
}

void grade_trial_submission(const Autograder& autograder, const grader::Sandbox& sandbox) {
  const grader::ScratchFolder scratch;
  const std::filesystem::path submission = scratch.path() / "submission";
  const std::vector<grader::Lesson>& lessons = autograder.scheme.lessons;
  for (const grader::Lesson& lesson : lessons) {
    grader::replace_file(submission / "lessons" / lesson.name / "kernel.cu",
                         grader::Starter(lesson).text() + "\nstruct EditedSoThatItIsGraded;\n");
  }
  const Gradebook book =
      grade_submission(autograder, sandbox, submission, scratch.path() / "results.json");
  for (std::size_t place = 0; place < lessons.size(); ++place) {
    const grader::Lesson& lesson = lessons[place];
    const Mark& mark = book.marks.at(0)[place];
    if (mark.failed_stage == lesson.starter_stage &&
        std::ranges::count(mark.findings, lesson.starter_finding) > 0) {
      continue;
    }
    throw std::runtime_error(fmt::format(
        "the trial grading went wrong: the starter of {} must fail the {} stage with {}\n{}",
        lesson.name, report::name(lesson.starter_stage), report::name(lesson.starter_finding),
        report::read_file(scratch.path() / "results.json").value()));
  }
}

}  // namespace clinic::classroom
