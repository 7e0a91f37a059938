// Grading papers on a cluster: a Slurm job array, whose tasks store verdicts in a shared folder.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/classroom/marking/papers.hpp"

namespace clinic::classroom {

struct JobArray {
  int tasks = 1;                     // At most: each has at least one paper.
  std::vector<std::string> options;  // For sbatch.
  // What a task runs, with the path of its share added. No shell changes these words.
  std::vector<std::string> command;
};

// Submits the array and waits for it. `folder` is emptied, and then holds the shares and the logs.
// A paper that is left without a verdict is a failure. Throws if the job is refused; after Ctrl-C,
// cancels it and throws grader::Cancelled.
Failures grade_on_slurm(const std::vector<Paper>& papers, const Results& results,
                        const JobArray& array, const std::filesystem::path& folder,
                        const ProgressReport& on_progress);

// The papers of one task that have no verdict yet. Throws if its machine would grade them otherwise
// than the one that submitted the job.
std::vector<Paper> read_share(const std::filesystem::path& share,
                              const std::vector<grader::Lesson>& course, const Results& results);

}  // namespace clinic::classroom
