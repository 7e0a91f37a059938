// Writing zips, and reading zips and tars without extracting them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clinic::classroom {

struct ZipEntry {
  std::string path;  // In UTF-8, with slashes. One that ends in a slash is a folder.
  std::string content;
  unsigned mode = 0644;
};

// The same entries always give the same bytes.
std::string zip_bytes(const std::vector<ZipEntry>& entries);

// Whole or not at all. Replaces a file that is there, and makes its folder if need be.
void write_zip(const std::filesystem::path& file, const std::vector<ZipEntry>& entries);

enum class FileKind : std::uint8_t { file, folder, link, special };

struct ArchiveEntry {
  std::string path;  // As the archive spells it.
  FileKind kind = FileKind::file;
  std::uint64_t size = 0;             // What `read` gives, unless it throws.
  std::uint64_t offset = 0;           // How much of the archive was unpacked to get here.
  std::function<std::string()> read;  // Only during the visit, and once.
};

// A file, or an archive's bytes.
using ArchiveSource = std::variant<std::filesystem::path, std::string_view>;

// Visits the entries of a zip or a tar. This and `read` throw std::runtime_error with the cause.
void read_archive(const ArchiveSource& source,
                  const std::function<void(const ArchiveEntry&)>& visit);

// A file's name in composed UTF-8. Bytes that are not UTF-8 are in zip's own code page, 437.
std::string unicode_name(const std::string& name);

}  // namespace clinic::classroom
