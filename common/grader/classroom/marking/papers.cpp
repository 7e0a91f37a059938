#include "grader/classroom/marking/papers.hpp"

#include <memory>
#include <mutex>

#include "grader/files.hpp"
#include "grader/grade.hpp"
#include "grader/parallel.hpp"
#include "grader/process.hpp"

namespace clinic::classroom {
namespace {

// The trials of the lesson that is being graded. Those of earlier ones go with their last user.
class SharedTrials {
 public:
  std::shared_ptr<const std::vector<grader::Trial>> of(const grader::Lesson& lesson,
                                                       const grader::GradeOptions& options) {
    const std::scoped_lock lock(mutex_);
    if (lesson_ != &lesson) {
      lesson_ = nullptr;
      trials_.reset();
      trials_ = std::make_shared<std::vector<grader::Trial>>(grader::plan_lesson(lesson, options));
      lesson_ = &lesson;
    }
    return trials_;
  }

 private:
  std::mutex mutex_;
  const grader::Lesson* lesson_ = nullptr;
  std::shared_ptr<const std::vector<grader::Trial>> trials_;
};

void grade_paper(const Paper& paper, const Results& results, grader::GradeOptions options,
                 SharedTrials& shared) {
  const auto trials = shared.of(*paper.lesson, options);
  options.trials = trials.get();
  const grader::ScratchFolder scratch;
  const std::filesystem::path file = scratch.path() / "kernel.cu";
  grader::write_file(file, results.text(paper));
  report::Verdict verdict = grader::grade(*paper.lesson, file, options);
  grader::throw_if_interrupted();  // The same signal may have ended the student's program.
  results.store(paper, std::move(verdict));
}

}  // namespace

Failures grade_papers(const std::vector<Paper>& papers, const Results& results,
                      const grader::Sandbox& sandbox, const Workforce& workforce) {
  const grader::GradeOptions options{.backend = grader::Backend::simulator,
                                     .seed = results.seed(),
                                     .stop = workforce.stop,
                                     .sandbox = &sandbox,
                                     .one_core = true};
  SharedTrials shared;
  std::mutex reporting;
  std::size_t done = 0;
  Failures failures;
  grader::for_each_in_parallel(papers.size(), workforce.jobs, [&](std::size_t place) {
    std::optional<std::string> failure;
    try {
      grade_paper(papers[place], results, options, shared);
    } catch (const grader::Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      grader::throw_if_interrupted();
      failure = error.what();
    }
    const std::scoped_lock lock(reporting);
    if (failure) failures.emplace(results.key(papers[place]), *failure);
    ++done;
    if (workforce.on_progress) workforce.on_progress(done, failures);
  });
  return failures;
}

}  // namespace clinic::classroom
