#include "grader/classroom/marking/papers.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <memory>
#include <mutex>

#include "grader/files.hpp"
#include "grader/grade.hpp"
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
  std::atomic<std::size_t> next = 0;
  std::mutex reporting;
  std::size_t done = 0;
  Failures failures;
  const auto work = [&] {
    for (std::size_t place = 0; (place = next++) < papers.size();) {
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
    }
  };
  std::vector<std::future<void>> workers(std::min<std::size_t>(workforce.jobs, papers.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return failures;
}

}  // namespace clinic::classroom
