// Takes the place of archive.cpp where libarchive is not installed. The lessons and the benchmarks
// need none, and a GPU machine may have no way to install it.
#include <stdexcept>

#include "grader/classroom/archive.hpp"

namespace clinic::classroom {
namespace {

[[noreturn]] void throw_without_libarchive() {
  throw std::runtime_error(
      "this needs libarchive, and clinic was built without it; install it (`libarchive-dev` on "
      "Debian and Ubuntu), remove build/, and run this again");
}

}  // namespace

std::string zip_bytes(const std::vector<ZipEntry>& /*entries*/) { throw_without_libarchive(); }

void write_zip(const std::filesystem::path& /*file*/, const std::vector<ZipEntry>& /*entries*/) {
  throw_without_libarchive();
}

void read_archive(const ArchiveSource& /*source*/,
                  const std::function<void(const ArchiveEntry&)>& /*visit*/) {
  throw_without_libarchive();
}

std::string unicode_name(const std::string& /*name*/) { throw_without_libarchive(); }

}  // namespace clinic::classroom
