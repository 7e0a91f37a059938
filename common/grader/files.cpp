#include "grader/files.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <cstdlib>
#include <fstream>
#include <system_error>

namespace clinic::grader {

namespace fs = std::filesystem;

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
  write_file(partial, content);
  fs::rename(partial, path);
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

std::string digest(std::string_view content) {
  constexpr __uint128_t kPrime = (__uint128_t{1} << 88U) + 0x13B;
  __uint128_t hash = (__uint128_t{0x6C62272E07BB0142} << 64U) + 0x62B821756295C58D;
  for (const char byte : content) hash = (hash ^ static_cast<unsigned char>(byte)) * kPrime;
  return fmt::format("{:016x}{:016x}", static_cast<std::uint64_t>(hash >> 64U),
                     static_cast<std::uint64_t>(hash));
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::absolute(fs::temp_directory_path() / "clinic-XXXXXX").string();
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make the folder " + name);
  }
  path_ = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

}  // namespace clinic::grader
