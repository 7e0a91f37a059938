#include "grader/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <set>
#include <tuple>
#include <utility>

#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kDigestLength = 32;

// A header that appears in `folder` could hide `input`, under any name that could have reached it.
// This says which of those names exist there.
std::string rivals(const std::string& folder, std::string_view input) {
  constexpr int kDeepestName = 3;  // As in "cuda/std/tuple".
  std::string exists;
  std::size_t slash = input.size();
  for (int depth = 0; depth < kDeepestName && slash > 0; ++depth) {
    slash = input.rfind('/', slash - 1);
    if (slash == std::string_view::npos) break;
    exists +=
        access(std::string(folder).append(input.substr(slash)).c_str(), F_OK) == 0 ? '1' : '0';
  }
  return exists;
}

}  // namespace

Cache Cache::of_course() { return Cache(installation().state / "cache"); }

// A file starts with a digest of its name and its text.
std::optional<std::string> Cache::load(std::string_view key) const {
  const std::string name = digest(key);
  const auto stored = report::read_file(folder_ / name);
  if (!stored || stored->size() < kDigestLength) return std::nullopt;
  std::string text = stored->substr(kDigestLength);
  if (!stored->starts_with(digest(name + text))) return std::nullopt;
  std::error_code read_only;
  fs::last_write_time(folder_ / name, fs::file_time_type::clock::now(), read_only);
  return text;
}

void Cache::store(std::string_view key, std::string_view text) const try {
  constexpr std::uintmax_t kBytesLeftForWork = 16 << 20;  // An editor must still be able to save.
  fs::create_directories(folder_);
  if (fs::space(folder_).available < text.size() + kBytesLeftForWork) return;
  const std::string name = digest(key);
  replace_file(folder_ / name, digest(std::string(name).append(text)).append(text));
  prune();
} catch (const std::system_error&) {
  return;
}

void Cache::prune() const {
  std::vector<std::tuple<std::time_t, long, std::uintmax_t, std::string>> files;
  std::uintmax_t total = 0;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    const std::string& path = entry.path().native();
    const std::string name = path.substr(path.rfind('/') + 1, kDigestLength);
    const bool is_ours = name.size() == kDigestLength &&
                         name.find_first_not_of("0123456789abcdef") == std::string::npos;
    struct stat status {};
    if (!is_ours || lstat(path.c_str(), &status) != 0) continue;
    const auto bytes = std::max<std::uintmax_t>(status.st_size, kLeastEntryBytes);
    files.emplace_back(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, bytes, path);
    total += bytes;
  }
  if (total <= kMostBytes) return;
  std::ranges::sort(files);
  for (const auto& [seconds, nanoseconds, bytes, path] : files) {
    if (total <= kMostBytes / 4 * 3) break;  // So that the sort is seldom needed.
    unlink(path.c_str());
    total -= bytes;
  }
}

CacheEntry::CacheEntry(Cache cache, std::string_view recipe, std::vector<fs::path> search_folders)
    : cache_(std::move(cache)),
      key_(digest(recipe)),
      search_folders_(std::move(search_folders)),
      started_(fs::file_time_type::clock::now() - std::chrono::milliseconds(10)) {}

std::string CacheEntry::state_of(const std::vector<std::string>& inputs) const {
  // What one of the user's headers includes is looked for beside it first.
  std::set<std::string> folders(search_folders_.begin(), search_folders_.end());
  for (const std::string& input : inputs) {
    for (const fs::path& folder : search_folders_) {
      if (input.starts_with(folder.native())) folders.insert(input.substr(0, input.rfind('/')));
    }
  }
  std::string state;
  for (const std::string& input : inputs) {
    const auto content = report::read_file(input);
    state += input + (content ? digest(*content) : "missing");
    for (const std::string& folder : folders) state += rivals(folder, input);
  }
  return digest(state);
}

// The text has the inputs' state, their names, a null character and the result.
std::optional<CacheEntry::Content> CacheEntry::load() const {
  const auto text = cache_.load(key_);
  if (!text) return std::nullopt;
  const std::size_t end = text->find('\0');
  Content content{text->substr(end + 1),
                  report::split_lines(text->substr(kDigestLength, end - kDigestLength))};
  if (!text->starts_with(state_of(content.inputs))) return std::nullopt;
  return content;
}

void CacheEntry::store(const Content& content) const {
  if (content.inputs.empty()) return;
  std::string text = state_of(content.inputs);
  for (const std::string& input : content.inputs) {
    std::error_code misread;
    if (fs::last_write_time(input, misread) > started_ || misread) return;
    text += input + '\n';
  }
  cache_.store(key_, text + '\0' + content.result);
}

}  // namespace clinic::grader
