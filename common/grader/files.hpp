// Reading and writing files, scratch folders, and telling whether a file has changed.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace clinic::grader {

inline constexpr std::size_t kMostSourceBytes = 4 << 20;

// Throws if the file cannot be read or is past the limit on a source's size.
std::string read_source(const std::filesystem::path& source);

// Both throw std::system_error if the file cannot be written whole.
void write_file(const std::filesystem::path& path, std::string_view content);
// In one step, so that a reader sees the old file or the new one. Makes the folder if need be.
void replace_file(const std::filesystem::path& path, std::string_view content);

// A file that a student's process was free to replace. Nothing unless it is an ordinary file, and
// no link; of a longer one, only the first `most_bytes` and one more.
std::optional<std::string> read_untrusted(const std::filesystem::path& path,
                                          std::size_t most_bytes);

// A stored file's version line is a name, a space and a number. Throws std::runtime_error if `line`
// is `own_version_line` with a higher number. Anything else, damage included, is let by.
void refuse_later_release(const std::filesystem::path& file, std::string_view line,
                          std::string_view own_version_line);

// 128-bit FNV-1a, in hexadecimal. Stored progress depends on it, so it must never change.
std::string digest(std::string_view content);

// Changes when the file is saved or replaced, and costs no read.
std::string file_identity(const std::filesystem::path& file);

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
