#include "grader/classroom/submissions/store.hpp"

#include <fmt/format.h>

#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::classroom {

std::filesystem::path collected_file(const std::filesystem::path& store,
                                     const std::string& digest) {
  return store / (digest + ".cu");
}

std::string store_text(const std::filesystem::path& store, const std::string& text) {
  const std::string digest = grader::digest(text);
  for (int count = 1;; ++count) {
    std::string name = count == 1 ? digest : fmt::format("{}-{}", digest, count);
    const auto stored = report::read_file(collected_file(store, name));
    if (!stored) grader::replace_file(collected_file(store, name), text);
    if (!stored || *stored == text) return name;
  }
}

}  // namespace clinic::classroom
