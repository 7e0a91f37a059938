// Handed-in texts and their verdicts, kept on disk.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/lesson.hpp"
#include "report/verdict.hpp"

namespace clinic::classroom {

// One text for one lesson, however many students handed it in.
struct Paper {
  const grader::Lesson* lesson = nullptr;
  std::string digest;
};

// One that nobody can guess, and that JSON holds exactly.
std::uint64_t random_seed();

// A verdict is found again only while all that decides it is unchanged: the text, the lesson's
// manifest, the seed, the harness and the toolkit. Threads, processes and machines may share the
// folder.
class Results {
 public:
  Results(std::filesystem::path folder, std::uint64_t seed,
          const std::vector<grader::Lesson>& lessons);

  // The store for `collect`, given the same folder.
  static std::filesystem::path texts_in(const std::filesystem::path& folder) {
    return folder / "texts";
  }
  static std::filesystem::path verdicts_in(const std::filesystem::path& folder) {
    return folder / "verdicts";
  }

  [[nodiscard]] std::uint64_t seed() const { return seed_; }
  // Throws if it is missing.
  [[nodiscard]] std::string text(const Paper& paper) const;
  // The same on any machine with the same course, harness and toolkit.
  [[nodiscard]] std::string key(const Paper& paper) const;
  // Nothing if there is none, or if it is damaged.
  [[nodiscard]] std::optional<report::Verdict> load(const Paper& paper) const;
  [[nodiscard]] bool has(const Paper& paper) const { return stored_json(paper).has_value(); }
  // Without the counters of single lines, which are most of a verdict and in no report.
  void store(const Paper& paper, report::Verdict verdict) const;
  // How many have an entry, sound or not. It lists the folders, which also makes NFS show the
  // entries that other machines have added.
  [[nodiscard]] std::size_t count_stored(const std::vector<Paper>& papers) const;

 private:
  [[nodiscard]] std::filesystem::path entry(const Paper& paper) const;
  [[nodiscard]] std::optional<std::string> stored_json(const Paper& paper) const;

  std::filesystem::path folder_;
  std::uint64_t seed_;
  std::map<std::string, std::string> recipes_;  // By the lesson's name.
};

}  // namespace clinic::classroom
