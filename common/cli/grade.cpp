#include "cli/grade.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/grade_meter.hpp"
#include "cli/grade_summary.hpp"
#include "grader/classroom/marking/capacity.hpp"
#include "grader/classroom/marking/grading_folder.hpp"
#include "grader/classroom/marking/slurm.hpp"
#include "grader/classroom/reports/reports.hpp"
#include "grader/classroom/submissions/collect.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;
using classroom::Failures;
using classroom::Paper;
using classroom::Results;

// Before a folder is made for the results.
void check_class_options(const ClassOptions& options) {
  if (!fs::exists(options.input)) {
    throw std::invalid_argument(fmt::format("there is no folder or zip {}", options.input));
  }
  if (options.out.empty()) throw std::invalid_argument("--out needs the name of a folder");
  if (options.slurm_tasks && grader::programs_on_path("sbatch").empty()) {
    throw std::invalid_argument("--slurm needs sbatch; run this where you submit Slurm jobs");
  }
}

Failures grade_here(const std::vector<Paper>& papers, const Results& results,
                    std::vector<fs::path> hidden, int jobs) {
  const grader::Sandbox sandbox({.hidden = std::move(hidden)});
  GradeMeter meter(papers.size(), fmt::format("{} at a time", jobs));
  return classroom::grade_papers(papers, results, sandbox,
                                 {.jobs = jobs, .on_progress = std::ref(meter)});
}

Failures grade_on_cluster(const std::vector<Paper>& papers, const Results& results,
                          const ClassOptions& options, const fs::path& state) {
  classroom::JobArray array{
      .tasks = *options.slurm_tasks,
      .options = options.sbatch_options,
      .command = {fs::read_symlink("/proc/self/exe"), kShareCommand, fs::canonical(options.input),
                  state, std::to_string(results.seed())}};
  if (options.jobs) array.options.push_back(fmt::format("--cpus-per-task={}", *options.jobs));
  GradeMeter meter(papers.size(), "as a Slurm job array");
  return classroom::grade_on_slurm(papers, results, array, state / "slurm", std::ref(meter));
}

Failures grade_what_is_new(const classroom::Marking& marking, const Results& results,
                           const ClassOptions& options, const classroom::GradingFolder& folder) {
  const std::vector<Paper> papers = marking.ungraded();
  if (papers.empty()) {
    fmt::print(stderr, "No file needs grading.\n");
    return {};
  }
  try {
    if (options.slurm_tasks) return grade_on_cluster(papers, results, options, folder.state());
    return grade_here(papers, results, {fs::canonical(options.input), folder.path()},
                      options.jobs.value_or(classroom::affordable_jobs(grader::usable_cores())));
  } catch (const grader::Cancelled&) {
    fmt::print(stderr, "Stopped. Nothing graded is lost: the same command carries on.\n");
    throw;
  }
}

}  // namespace

int grade_class(const ClassOptions& options) {
  const std::vector<grader::Lesson> course = grader::load_lessons(grader::installation().course);
  const classroom::Scheme scheme = classroom::load_scheme(course, options.marks, options.lessons);
  check_class_options(options);
  std::optional<classroom::Worksheet> worksheet;
  if (options.worksheet) worksheet.emplace(*options.worksheet);
  const classroom::GradingFolder folder(options.out);
  const classroom::Roster roster =
      classroom::collect(options.input, course, scheme.lessons, Results::texts_in(folder.state()));
  const Results results(folder.state(), folder.settle_seed(options.seed), scheme.lessons);
  const classroom::Marking marking(scheme, roster, results);
  const Failures failures = grade_what_is_new(marking, results, options, folder);

  const classroom::Gradebook book = marking.gradebook(failures);
  const std::vector<std::string> remarks = classroom::write_reports(
      book, std::bind_front(&classroom::Marking::work, &marking), worksheet, folder.path());
  fmt::print("{}", class_summary(book, failures, remarks, options.out));
  return book.scores().size() == book.marks.size() ? kPassed : kNotJudged;
}

int grade_share(const ShareOptions& options) {
  const std::vector<grader::Lesson> course = grader::load_lessons(grader::installation().course);
  const Results results(options.state, options.seed, course);
  const std::vector<Paper> papers = classroom::read_share(options.share, course, results);
  // A cluster need not confine a task to the cores that it was given.
  const char* given = std::getenv("SLURM_CPUS_ON_NODE");
  const int jobs = std::clamp(given != nullptr ? std::atoi(given) : 1, 1,
                              classroom::affordable_jobs(grader::usable_cores()));
  const Failures failures =
      grade_here(papers, results, {options.input, fs::path(options.state).parent_path()}, jobs);
  for (const auto& [key, why] : failures) fmt::print(stderr, "{}\n", report::printable(why));
  return failures.empty() ? kPassed : kNotJudged;
}

}  // namespace clinic::cli
