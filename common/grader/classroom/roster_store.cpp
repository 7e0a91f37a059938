#include "grader/classroom/roster_store.hpp"

#include <fmt/format.h>
#include <sys/file.h>

#include <cerrno>
#include <cstdio>
#include <memory>
#include <system_error>

#include "grader/classroom/roster.hpp"
#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::classroom {

std::filesystem::path collected_file(const std::filesystem::path& store,
                                     const std::string& digest) {
  return store / (digest + ".cu");
}

std::string intake::store_text(const std::filesystem::path& store, const std::string& text) {
  // Another run must not take a free name for another text at the same moment.
  std::filesystem::create_directories(store);
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> lock(
      std::fopen((store / ".lock").c_str(), "ae"), std::fclose);
  if (!lock || flock(fileno(lock.get()), LOCK_EX) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write in " + store.string());
  }
  const std::string digest = grader::digest(text);
  for (int count = 1;; ++count) {
    std::string name = count == 1 ? digest : fmt::format("{}-{}", digest, count);
    const auto stored = report::read_file(collected_file(store, name));
    if (!stored) grader::replace_file(collected_file(store, name), text);
    if (!stored || *stored == text) return name;
  }
}

}  // namespace clinic::classroom
