// Writing files, scratch folders and content digests.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clinic::grader {

// Both throw std::system_error if the file cannot be written whole.
void write_file(const std::filesystem::path& path, std::string_view content);
// In one step, so that a reader sees the old file or the new one. Makes the folder if need be.
void replace_file(const std::filesystem::path& path, std::string_view content);

// A file that a student's process was free to replace. Nothing unless it is an ordinary file, and
// no link; of a longer one, only the first `most_bytes` and one more.
std::optional<std::string> read_untrusted(const std::filesystem::path& path,
                                          std::size_t most_bytes);

// 128-bit FNV-1a, in hexadecimal. Stored progress depends on it, so it must never change.
std::string digest(std::string_view content);

// A private folder in the system's temporary folder, removed with all that it holds.
class ScratchFolder {
 public:
  ScratchFolder();
  ~ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace clinic::grader
