#include "grader/classroom/submissions/entries.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <stdexcept>
#include <utility>

#include "grader/classroom/roster.hpp"
#include "report/text.hpp"

namespace clinic::classroom::intake {
namespace {

constexpr std::size_t kDeepestPath = 32;
constexpr std::size_t kLongestName = 1000;

// Windows' tools part names with backslashes, and those survive unpacking elsewhere.
Entry entry_at(std::string_view path, FileKind kind) {
  Entry entry{.kind = path.ends_with('\\') ? FileKind::folder : kind,
              .escapes = path.starts_with('/')};
  while (!path.empty() && entry.path.size() <= kDeepestPath) {
    const std::string_view name = path.substr(0, path.find_first_of("/\\"));
    path.remove_prefix(std::min(name.size() + 1, path.size()));
    if (name == "..") {
      entry.escapes = true;
    } else if (!name.empty() && name != ".") {
      entry.path.emplace_back(name.substr(0, kLongestName));
    }
  }
  if (entry.path.size() > kDeepestPath) {
    entry.trouble = fmt::format("it lies more than {} folders deep", kDeepestPath);
  }
  return entry;
}

bool is_clutter(const std::string& name) {
  if (name.starts_with("._")) return true;
  if (name.starts_with('.')) return name.find(kMoodleInfix) == std::string::npos;
  return name == "__MACOSX" || name == "CMakeFiles" || name == "Thumbs.db" || name == "desktop.ini";
}

// Of the names beside lessons/.
bool is_harness(const std::string& name) {
  static const std::set<std::string> names{"build",     "cmake", "common", "docs",
                                           "solutions", "tests", "tools"};
  return names.contains(name) || name.starts_with("build-") || name.starts_with("cmake-build-");
}

// Knows the copies of the course, once it has been shown their entries.
class Sieve {
 public:
  void note(const Entry& entry) {
    const auto end = entry.path.end();
    const auto found = std::find(entry.path.begin(), end, "lessons");
    if (found != end && (found + 1 != end || entry.kind != FileKind::file)) {
      repositories_.emplace(entry.path.begin(), found);
    }
  }

  // Visits the entry and returns true, unless it is to be left out.
  bool pass(Entry entry, const Visitor& visit) const {
    if (entry.path.size() >= 2 &&
        spelled({entry.path.end() - 2, entry.path.end()}) == kGradingLock) {
      entry.path.pop_back();
      entry.kind = FileKind::folder;
      entry.marks_output = true;
    }
    Path above;
    for (const std::string& name : entry.path) {
      if (entry.marks_output && &name == &entry.path.back()) break;
      const bool beside_lessons = repositories_.contains(above);
      if (is_clutter(name) || (beside_lessons && is_harness(name))) return false;
      if (beside_lessons) entry.repository = above.size();
      above.push_back(name);
    }
    if (entry.path.empty()) return false;
    std::ranges::transform(entry.path, entry.path.begin(), unicode_name);
    visit(entry);
    return true;
  }

 private:
  std::set<Path> repositories_;
};

FileKind kind_on_disk(const std::filesystem::path& file) {
  std::error_code unreadable;
  const auto status = std::filesystem::symlink_status(file, unreadable);
  if (is_symlink(status)) return FileKind::link;
  if (is_directory(status)) return FileKind::folder;
  return is_regular_file(status) || unreadable ? FileKind::file : FileKind::special;
}

std::set<std::string> names_in(const std::filesystem::path& folder, std::error_code& error) {
  std::set<std::string> names;
  for (std::filesystem::directory_iterator next(folder, error); next != end(next);
       next.increment(error)) {
    names.insert(next->path().filename());
  }
  return names;
}

struct FolderWalk {
  const std::filesystem::path& root;
  const Visitor& visit;
  Sieve sieve;

  void enter(const std::filesystem::path& folder) {
    std::error_code error;
    const std::set<std::string> names = names_in(root / folder, error);
    if (error) {
      if (folder.empty()) throw std::runtime_error(error.message());
      Entry closed = entry_at(folder.native(), FileKind::folder);
      closed.trouble = error.message();
      sieve.pass(closed, visit);
      return;
    }
    const auto entry_of = [&](const std::string& name) {
      return entry_at((folder / name).native(), kind_on_disk(root / folder / name));
    };
    for (const std::string& name : names) sieve.note(entry_of(name));
    if (exists(root / folder / kGradingLock, error)) sieve.pass(entry_of(kGradingLock), visit);
    for (const std::string& name : names) {
      const std::filesystem::path file = root / folder / name;
      Entry entry = entry_of(name);
      const bool leads_on = kind_on_disk(file) == FileKind::folder && entry.trouble.empty();
      if (entry.kind == FileKind::file) {
        const std::uintmax_t size = file_size(file, error);
        entry.size = error ? 0 : size;
      }
      entry.read = [&file] {
        if (auto content = report::read_file(file)) return std::move(*content);
        throw std::runtime_error("it cannot be opened");
      };
      if (sieve.pass(std::move(entry), visit) && leads_on) enter(folder / name);
    }
  }
};

}  // namespace

std::string spelled(const Path& path) { return fmt::format("{}", fmt::join(path, "/")); }

void walk_folder(const std::filesystem::path& folder, const Visitor& visit) {
  FolderWalk{folder, visit}.enter({});
}

void walk_archive(const ArchiveSource& source, Allowance& allowance, const Visitor& visit) {
  Sieve sieve;
  const std::uint64_t most_bytes = allowance.bytes;
  read_archive(source, [&](const ArchiveEntry& packed) {
    if (allowance.entries == 0) throw std::length_error("it holds too many files");
    const std::uint64_t cost = std::max<std::uint64_t>(packed.size, packed.path.size());
    if (cost > allowance.bytes || packed.offset > most_bytes) {
      throw std::length_error("it unpacks to too much");
    }
    --allowance.entries;
    allowance.bytes -= cost;
    sieve.note(entry_at(packed.path, packed.kind));
  });
  read_archive(source, [&](const ArchiveEntry& packed) {
    Entry entry = entry_at(packed.path, packed.kind);
    entry.size = packed.size;
    entry.read = packed.read;
    sieve.pass(std::move(entry), visit);
  });
}

}  // namespace clinic::classroom::intake
