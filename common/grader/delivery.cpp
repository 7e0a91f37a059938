#include "grader/delivery.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;
using Digests = std::map<std::string, std::string>;  // By path.

constexpr const char* kRecordVersion = "kernel-clinic files 1";

// Git may change line ends, which is no edit.
std::string digest_of_lines(std::string_view content) {
  return digest(report::plain_lines(content));
}

void require_empty(const fs::path& folder, const fs::path& record) {
  if (!fs::exists(folder)) return;
  if (!fs::is_directory(folder)) throw std::invalid_argument(folder.string() + " is not a folder");
  for (const auto& entry : fs::directory_iterator(folder)) {
    if (entry.path().filename() == ".git") continue;
    throw std::invalid_argument(
        fmt::format("{} has files of its own, and no {}; name a new or an empty folder",
                    folder.string(), record.string()));
  }
}

// A damaged line is passed over, and its file then counts as edited.
Digests read_record(const fs::path& file) {
  Digests digests;
  for (const std::string& line : report::split_lines(report::read_file(file).value_or(""))) {
    refuse_later_release(file, line, kRecordVersion);
    const std::size_t space = line.find(' ');
    if (space == std::string::npos || line == kRecordVersion) continue;
    const fs::path path = fs::path(line.substr(space + 1)).lexically_normal();
    if (!path.empty() && path.is_relative() && *path.begin() != "..") {
      digests[path] = line.substr(0, space);
    }
  }
  return digests;
}

void write_record(const fs::path& file, const Digests& digests) {
  std::string text = fmt::format("{}\n", kRecordVersion);
  for (const auto& [path, sum] : digests) text += fmt::format("{} {}\n", sum, path);
  replace_file(file, text);
}

// A link is somebody's own arrangement, and so is a file where a folder was.
bool is_diverted(const fs::path& folder, const fs::path& path) {
  fs::path at = folder;
  for (const fs::path& part : path) {
    if (fs::exists(at) && !fs::is_directory(at)) return true;
    if (fs::is_symlink(at /= part)) return true;
  }
  return false;
}

bool matches(const fs::path& file, const std::string& sum) {
  const auto content = report::read_file(file);
  return content && digest_of_lines(*content) == sum;
}

// With the folders that this leaves empty. The record keeps the topmost from being one.
void remove_upward(fs::path path) {
  for (std::error_code not_empty; fs::remove(path, not_empty);) path = path.parent_path();
}

}  // namespace

Changes deliver(const CourseCopy& copy, const fs::path& folder, const fs::path& record) {
  if (folder.empty()) throw std::invalid_argument("the folder's name is empty");
  if (!fs::exists(folder / record)) {
    require_empty(folder, record);
    write_record(folder / record, {});  // So that an interrupted delivery can be repeated.
  }
  Digests before = read_record(folder / record);

  Changes changes;
  Digests after;
  for (const auto& [path, file] : copy) {
    const fs::path target = folder / path;
    const std::string& sum = after[path] = digest_of_lines(file.content);
    if (matches(target, sum)) continue;
    const bool exists = fs::exists(target);
    if (is_diverted(folder, path) || (exists && !matches(target, before[path]))) {
      changes.kept.push_back(path);
      continue;
    }
    replace_file(target, file.content);
    if ((file.mode & 0100U) != 0) {
      fs::permissions(target, static_cast<fs::perms>(0111), fs::perm_options::add);
    }
    (exists ? changes.refreshed : changes.added).push_back(path);
  }
  for (const auto& [path, sum] : before) {
    if (copy.contains(path) || !fs::exists(folder / path)) continue;
    if (!is_diverted(folder, path) && matches(folder / path, sum)) {
      remove_upward(folder / path);
      changes.removed.push_back(path);
    } else {
      after[path] = sum;
      changes.kept.push_back(path);
    }
  }
  write_record(folder / record, after);
  return changes;
}

}  // namespace clinic::grader
