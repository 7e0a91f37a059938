// The folder that a class is graded into: private to its owner, and used by one run at a time.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>

namespace clinic::classroom {

class GradingFolder {
 public:
  // Makes it if need be. Throws if it holds something else, or if another run is using it.
  explicit GradingFolder(const std::filesystem::path& path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  // Beside the reports: the seed, the handed-in texts and the verdicts.
  [[nodiscard]] std::filesystem::path state() const;

  // The recorded seed. If there is none yet, `wanted` or a random one is recorded first. Throws if
  // `wanted` is another, or if the record is lost and `wanted` does not replace it.
  [[nodiscard]] std::uint64_t settle_seed(std::optional<std::uint64_t> wanted) const;

 private:
  std::filesystem::path path_;  // Absolute.
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock_{nullptr, std::fclose};
};

}  // namespace clinic::classroom
