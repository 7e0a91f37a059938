#include "grader/classroom/marking/grading_folder.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>
#include <system_error>

#include "grader/classroom/marking/results.hpp"
#include "grader/classroom/roster.hpp"
#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

// With a digest, so that damage cannot pass for another seed.
std::string seed_record(std::uint64_t seed) {
  return fmt::format("{} {}\n", seed, grader::digest(std::to_string(seed)));
}

}  // namespace

GradingFolder::GradingFolder(const std::filesystem::path& path)
    : path_(std::filesystem::weakly_canonical(std::filesystem::absolute(path))) {
  namespace fs = std::filesystem;
  if (fs::exists(path_) && !(fs::is_directory(path_) && fs::is_empty(path_)) &&
      !fs::is_directory(state())) {
    throw std::invalid_argument(
        fmt::format("{} holds something other than an earlier grading; name a new or empty folder",
                    path.string()));
  }
  fs::create_directories(path_);
  fs::permissions(path_, fs::perms::owner_all);
  fs::create_directory(state());
  lock_.reset(std::fopen((path_ / kGradingLock).c_str(), "we"));
  if (lock_ && flock(fileno(lock_.get()), LOCK_EX | LOCK_NB) == 0) return;
  if (errno == EWOULDBLOCK) {
    throw std::runtime_error(
        fmt::format("another clinic grade is using {}; wait for it to end", path.string()));
  }
  throw std::system_error(errno, std::generic_category(), "cannot lock " + path.string());
}

std::filesystem::path GradingFolder::state() const { return (path_ / kGradingLock).parent_path(); }

std::uint64_t GradingFolder::settle_seed(std::optional<std::uint64_t> wanted) const {
  const std::filesystem::path file = state() / "seed";
  const std::string record = report::read_file(file).value_or("");
  const std::uint64_t recorded = std::strtoull(record.c_str(), nullptr, 10);
  if (record == seed_record(recorded)) {
    if (wanted.value_or(recorded) == recorded) return recorded;
    throw std::invalid_argument(
        fmt::format("{} is graded with the seed {}; leave out --seed, or name another folder",
                    path_.string(), recorded));
  }
  if (!wanted && std::filesystem::exists(Results::verdicts_in(state()))) {
    throw std::runtime_error(
        fmt::format("the seed in {} is lost or damaged; give it with --seed (grades.json has it)",
                    file.string()));
  }
  const std::uint64_t seed = wanted ? *wanted : random_seed();
  grader::replace_file(file, seed_record(seed));
  return seed;
}

}  // namespace clinic::classroom
