// Results that are found again only if everything that went into them is unchanged. The cache is
// only an economy, so damage to it is a miss and a failure to write it is ignored.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::grader {

// A folder of texts, each under a key of any length. Those that were used longest ago make room.
class Cache {
 public:
  static constexpr std::uintmax_t kMostBytes = 128 << 20;
  // What a smaller text counts as, which bounds their number.
  static constexpr std::uintmax_t kLeastEntryBytes = 64 << 10;

  explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}
  static Cache of_course();

  [[nodiscard]] std::optional<std::string> load(std::string_view key) const;
  void store(std::string_view key, std::string_view text) const;

 private:
  void prune() const;

  std::filesystem::path folder_;
};

// The cache's place for what is made from one source. `recipe` holds all that matters apart from
// included files: the toolkit, the flags, and the source's path and content.
class CacheEntry {
 public:
  struct Content {
    std::string result;
    std::vector<std::string> inputs;  // The files that the compiler read.
  };

  CacheEntry(Cache cache, std::string_view recipe,
             std::vector<std::filesystem::path> search_folders);

  [[nodiscard]] std::optional<Content> load() const;
  // Nothing is stored without inputs, or if one of them has changed since the entry was made.
  void store(const Content& content) const;

 private:
  [[nodiscard]] std::string state_of(const std::vector<std::string>& inputs) const;

  Cache cache_;
  std::string key_;
  std::vector<std::filesystem::path> search_folders_;
  // Earlier than the present by more than a file system's clock lags.
  std::filesystem::file_time_type started_;
};

}  // namespace clinic::grader
