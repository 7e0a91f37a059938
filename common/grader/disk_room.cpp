#include "grader/disk_room.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>
#include <stdexcept>

namespace clinic::grader {
namespace {

[[noreturn]] void throw_no_room(std::string_view state) {
  throw std::runtime_error(fmt::format("{} {}; make room, or name another folder in TMPDIR",
                                       std::filesystem::temp_directory_path().string(), state));
}

}  // namespace

void require_disk_room(const std::filesystem::path& folder, std::size_t bytes) {
  if (std::filesystem::space(folder).available >= bytes) return;
  throw_no_room(fmt::format("has less than {} MiB free", bytes >> 20U));
}

void require_quota(const std::filesystem::path& folder) {
  constexpr off_t kBytesOfACompile = 8 << 20;
  const int file = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR);
  const int error = file < 0 || fallocate(file, 0, 0, kBytesOfACompile) != 0 ? errno : 0;
  close(file);
  if (error == EDQUOT || error == ENOSPC) throw_no_room("is full, or your quota there is used up");
}

}  // namespace clinic::grader
