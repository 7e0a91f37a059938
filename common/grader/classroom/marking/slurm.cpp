#include "grader/classroom/marking/slurm.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <fstream>
#include <regex>
#include <stdexcept>
#include <thread>

#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

// The controller serves the whole cluster, so it is asked less and less often.
constexpr int kLongestPauseSeconds = 20;
constexpr int kMostUnansweredQueries = 15;

std::string batch_word(std::string_view word) {
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
  return quoted + '\'';
}

// The clusters that sbatch is told to use, by its options or else by its variable. Empty for its
// own.
std::string named_clusters(const std::vector<std::string>& options) {
  const std::regex option("(?:--clusters?(?:=|$)|-M)(.*)");
  const char* variable = std::getenv("SBATCH_CLUSTERS");
  std::string clusters = variable != nullptr ? variable : "";
  for (std::size_t i = 0; i < options.size(); ++i) {
    std::smatch parts;
    if (!std::regex_match(options[i], parts, option)) continue;
    clusters = parts[1].length() == 0 && i + 1 < options.size() ? options[++i] : parts.str(1);
  }
  return clusters;
}

// A job is known by its name, which is its folder's own. So it can be cancelled before sbatch has
// told its number, or after the run that submitted it was killed.
class NamedJob {
 public:
  NamedJob(const std::filesystem::path& folder, const std::string& clusters)
      : name_("clinic-grade-" + grader::digest(folder.string()).substr(0, 16)),
        filters_{fmt::format("--user={}", getuid()), "--name=" + name_} {
    if (!clusters.empty()) filters_.push_back("--clusters=" + clusters);
  }

  [[nodiscard]] const std::string& name() const { return name_; }

  // It works after Ctrl-C too, and then throws grader::Cancelled.
  void cancel() const { grader::run_in_foreground(filtered({"scancel"})); }

  // It prints a line for each task that has not ended.
  [[nodiscard]] grader::ProcessResult query() const {
    return grader::run_process(
        {.arguments = filtered({"squeue", "--noheader", "--all", "--format=%j"}),
         .environment = {{"SQUEUE_STATES", std::nullopt},
                         {"SQUEUE_PARTITION", std::nullopt},
                         {"SQUEUE_ACCOUNT", std::nullopt},
                         {"SQUEUE_QOS", std::nullopt}}});
  }

 private:
  [[nodiscard]] std::vector<std::string> filtered(std::vector<std::string> command) const {
    command.insert(command.end(), filters_.begin(), filters_.end());
    return command;
  }

  std::string name_;
  std::vector<std::string> filters_;
};

std::filesystem::path task_log(const std::filesystem::path& folder, std::string_view task) {
  return folder / fmt::format("task-{}.log", task);
}

// Where Slurm itself is to say why it ended a task. In its patterns, a backslash has no spelling.
std::string log_pattern(const std::filesystem::path& folder) {
  if (folder.string().find('\\') != std::string::npos) return "/dev/null";
  return task_log(std::regex_replace(folder.string(), std::regex("%"), "%%"), "%a");
}

void submit_array(const NamedJob& job, const JobArray& array, std::size_t tasks,
                  const std::filesystem::path& folder) {
  std::string command;
  for (const std::string& word : array.command) command += batch_word(word) + ' ';
  grader::write_file(
      folder / "task.sh",
      fmt::format("#!/bin/sh\ncd {} || exit\nexport CLINIC_COURSE={}\n"
                  "exec {}share-$SLURM_ARRAY_TASK_ID >>{} 2>&1\n",
                  batch_word(folder.string()), batch_word(grader::installation().course.string()),
                  command, task_log("", "$SLURM_ARRAY_TASK_ID").string()));

  std::vector<std::string> arguments{"sbatch"};
  arguments.insert(arguments.end(), array.options.begin(), array.options.end());
  arguments.insert(arguments.end(),
                   {"--job-name=" + job.name(), fmt::format("--array=0-{}", tasks - 1),
                    "--output=" + log_pattern(folder), "--open-mode=append", folder / "task.sh"});
  const grader::ProcessResult sbatch = grader::run_process({.arguments = arguments});
  if (!sbatch.succeeded()) throw std::runtime_error("Slurm refused the job:\n" + sbatch.output);
}

void await_array(const NamedJob& job, const std::function<void()>& meanwhile) {
  int unanswered = 0;
  for (int round = 0;; ++round) {
    for (int tenths = 10 * std::min(1 + round / 4, kLongestPauseSeconds); tenths > 0; --tenths) {
      grader::throw_if_interrupted();
      std::this_thread::sleep_for(std::chrono::milliseconds(100));
    }
    const grader::ProcessResult queue = job.query();
    meanwhile();
    if (queue.succeeded() && queue.output.find(job.name()) == std::string::npos) return;
    unanswered = queue.succeeded() ? 0 : unanswered + 1;
    if (unanswered == kMostUnansweredQueries) {
      throw std::runtime_error("Slurm does not answer; a rerun keeps what the job has graded:\n" +
                               queue.output);
    }
  }
}

std::string why_unfinished(std::size_t task, const std::filesystem::path& folder) {
  const std::filesystem::path log = task_log(folder, std::to_string(task));
  const std::vector<std::string> lines = report::split_lines(report::read_file(log).value_or(""));
  return fmt::format("Slurm task {} ended without a verdict for it\n{}", task,
                     lines.empty() ? "it left no log: it was cancelled, or cannot reach the folder"
                                   : fmt::format("{} ends: {}", log.string(), lines.back()));
}

}  // namespace

Failures grade_on_slurm(const std::vector<Paper>& papers, const Results& results,
                        const JobArray& array, const std::filesystem::path& folder,
                        const ProgressReport& on_progress) {
  const NamedJob job(folder, named_clusters(array.options));
  job.cancel();
  std::error_code still_open;  // On NFS, a log stays until its task has gone.
  std::filesystem::remove_all(folder, still_open);

  // Dealt out like cards, so that each task gets its part of the slow lessons.
  std::vector<std::string> shares(std::min<std::size_t>(array.tasks, papers.size()));
  for (std::size_t place = 0; place < papers.size(); ++place) {
    const Paper& paper = papers[place];
    shares[place % shares.size()] +=
        fmt::format("{} {} {}\n", results.key(paper), paper.digest, paper.lesson->name);
  }
  for (std::size_t task = 0; task < shares.size(); ++task) {
    grader::replace_file(folder / fmt::format("share-{}", task), shares[task]);
  }

  try {
    submit_array(job, array, shares.size(), folder);
    await_array(job, [&] { on_progress(results.count_stored(papers), {}); });
  } catch (const grader::Cancelled&) {
    job.cancel();
    throw;
  }
  Failures failures;
  for (std::size_t place = 0; place < papers.size(); ++place) {
    if (results.has(papers[place])) continue;
    failures[results.key(papers[place])] = why_unfinished(place % shares.size(), folder);
  }
  return failures;
}

std::vector<Paper> read_share(const std::filesystem::path& share,
                              const std::vector<grader::Lesson>& course, const Results& results) {
  std::ifstream file(share);
  if (!file) throw std::runtime_error("cannot read " + share.string());
  std::vector<Paper> papers;
  for (std::string key, digest, name; std::getline(file >> key >> digest >> std::ws, name);) {
    const Paper paper{&grader::lesson_named(course, name), digest};
    if (results.key(paper) != key) {
      throw std::runtime_error(
          "this machine's course, harness or compilers differ from those that submitted the job");
    }
    if (!results.has(paper)) papers.push_back(paper);
  }
  return papers;
}

}  // namespace clinic::classroom
