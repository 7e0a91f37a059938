#include "grader/files.hpp"

#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "report/text.hpp"

namespace clinic::grader {

namespace fs = std::filesystem;

std::string read_source(const fs::path& source) {
  std::error_code error;
  const std::uintmax_t size = fs::file_size(source, error);
  if (error) throw std::system_error(error, "cannot read " + source.string());
  if (size > kMostSourceBytes) {
    throw std::invalid_argument(fmt::format("{} has {} bytes; the limit for a source file is {}",
                                            source.string(), size, kMostSourceBytes));
  }
  auto text = report::read_file(source);
  if (!text) throw std::runtime_error("cannot read " + source.string());
  return std::move(*text);
}

void write_file(const fs::path& path, std::string_view content) {
  std::ofstream file(path, std::ios::binary);
  file.write(content.data(), static_cast<std::streamsize>(content.size()));
  file.close();
  if (!file) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

void replace_file(const fs::path& path, std::string_view content) {
  fs::create_directories(path.parent_path());
  const fs::path partial = fmt::format("{}.{}.partial", path.string(), gettid());
  try {
    write_file(partial, content);
    fs::rename(partial, path);
  } catch (const std::system_error& error) {
    unlink(partial.c_str());
    throw std::system_error(error.code(), "cannot write " + path.string());
  }
}

std::optional<std::string> read_untrusted(const fs::path& path, std::size_t most_bytes) {
  std::error_code error;
  if (!fs::is_regular_file(fs::symlink_status(path, error))) return std::nullopt;
  const std::uintmax_t size = fs::file_size(path, error);
  std::ifstream file(path, std::ios::binary);
  if (error || !file) return std::nullopt;
  std::string content(std::min<std::uintmax_t>(size, most_bytes + 1), '\0');
  file.read(content.data(), static_cast<std::streamsize>(content.size()));
  content.resize(file.gcount());
  return content;
}

void refuse_later_release(const fs::path& file, std::string_view line,
                          std::string_view own_version_line) {
  const std::size_t start = own_version_line.rfind(' ') + 1;
  if (!line.starts_with(own_version_line.substr(0, start)) ||
      line.find_first_not_of("0123456789", start) != std::string_view::npos ||
      std::pair(line.size(), line) <= std::pair(own_version_line.size(), own_version_line)) {
    return;
  }
  throw std::runtime_error(fmt::format(
      "{} was written by a later release of Kernel Clinic; use that one", file.string()));
}

std::string digest(std::string_view content) {
  constexpr __uint128_t kPrime = (__uint128_t{1} << 88U) + 0x13B;
  __uint128_t hash = (__uint128_t{0x6C62272E07BB0142} << 64U) + 0x62B821756295C58D;
  for (const char byte : content) hash = (hash ^ static_cast<unsigned char>(byte)) * kPrime;
  return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(hash >> 64U),
                     static_cast<std::uint64_t>(hash));
}

std::string file_identity(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return "missing\n";
  return fmt::format("{} {} {}.{}\n", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

ScratchFolder::ScratchFolder() {
  std::error_code error;
  std::string name = fs::absolute(fs::temp_directory_path(error) / "clinic-XXXXXX").string();
  if (!error && mkdtemp(name.data()) == nullptr) error.assign(errno, std::generic_category());
  if (error) throw std::system_error(error, "cannot make a folder in TMPDIR (by default, /tmp)");
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clinic::grader
