// `clinic grade`: marks for a whole class.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace clinic::cli {

struct ClassOptions {
  std::string input;
  std::string out;
  std::optional<std::string> lessons;
  std::optional<std::string> marks;
  std::optional<std::string> worksheet;
  std::optional<std::uint64_t> seed;
  std::optional<int> jobs;
  std::optional<int> slurm_tasks;
  std::vector<std::string> sbatch_options;
};

int grade_class(const ClassOptions& options);

// What a task of the job array is told.
struct ShareOptions {
  std::string input;
  std::string state;
  std::uint64_t seed = 0;
  std::string share;
};

inline constexpr const char* kShareCommand = "grade-share";

int grade_share(const ShareOptions& options);

}  // namespace clinic::cli
