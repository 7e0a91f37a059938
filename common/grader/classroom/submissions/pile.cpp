#include "grader/classroom/submissions/pile.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <stdexcept>
#include <system_error>

#include "grader/classroom/submissions/store.hpp"
#include "report/text.hpp"

namespace clinic::classroom::intake {
namespace {

constexpr std::uint64_t kMostSourceMiB = 4;
constexpr std::uint64_t kMostArchiveMiB = 128;
constexpr std::uint64_t kMostUnpackedMiB = 512;
constexpr std::uint64_t kMostEntries = 20000;
constexpr int kMostNesting = 3;
constexpr std::size_t kMostFiles = 500;

constexpr const char* kAskAgain = "ask the student for the zip that `clinic submit` makes";

// The file's own name, or else the nearest folder's or archive's that says anything.
Named lesson_of(const Path& path, const Lessons& lessons) {
  Named named;
  for (auto name = path.rbegin(); name != path.rend() && *name != "lessons"; ++name) {
    const FileName file = file_name(*name);
    const bool has_extension = name == path.rbegin() || file.form == Form::archive;
    const Named here = lesson_in(has_extension ? file.stem : *name, lessons);
    if (named.clue == Clue::none) {
      named = here;
    } else if (name == path.rbegin() + 1 && !has_extension && here.clue == Clue::whole) {
      return named.clue == Clue::digit || named.lesson == here.lesson ? here : Named{Clue::muddled};
    }
  }
  return named;
}

std::string read_at_most(const Entry& entry, std::uint64_t mebibytes) {
  if (entry.size > mebibytes << 20U) {
    throw std::runtime_error(fmt::format("it is larger than {} MiB", mebibytes));
  }
  return entry.read();
}

bool holds_cuda(const std::string& text) {
  return text.find("__global__") != std::string::npos ||
         text.find("cudaMalloc") != std::string::npos;
}

bool holds_word(const std::string& text, std::string_view word) {
  const auto continues = [&](std::size_t at) {
    return at < text.size() &&
           (text[at] == '_' || std::isalnum(static_cast<unsigned char>(text[at])) != 0);
  };
  for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos; ++at) {
    if (!continues(at - 1) && !continues(at + word.size())) return true;
  }
  return false;
}

std::string cannot_read(const std::string& cause) {
  return fmt::format("cannot be read ({}); {}", cause, kAskAgain);
}

// Why nothing can be read from it, whatever its name.
std::string obstacle(const Entry& entry) {
  if (!entry.trouble.empty()) return cannot_read(entry.trouble);
  if (entry.kind == FileKind::link) {
    return "is a link, and links are not followed; put the student's own work in its place";
  }
  return entry.kind == FileKind::special ? cannot_read("it is not a regular file") : "";
}

std::string why_not_graded(Form form) {
  if (form == Form::other_archive) return "only zip and tar files are opened; unpack it in place";
  return "only a lesson's .cu file is graded; if this is one, save it under the lesson's name "
         "with .cu at the end";
}

}  // namespace

void Pile::add(const Entry& entry, const Owned& owned) {
  Allowance allowance{kMostEntries, kMostUnpackedMiB << 20U};
  consider(entry, {.path = owned.path.empty() ? Path{""} : owned.path,
                   .origin = spelled(entry.path),
                   .upload = owned.upload,
                   .allowance = &allowance});
}

void Pile::consider(const Entry& entry, Place place) {
  const FileName file = file_name(place.path.back());
  const std::string blocked = obstacle(entry);
  if (blocked.empty() && (entry.kind == FileKind::folder || file.form == Form::course_file)) return;
  const bool is_document = file.form == Form::text || file.form == Form::other;
  const bool may_hide_work = entry.kind != FileKind::file && file.form != Form::other;
  if (entry.repository) {
    const bool in_lesson =
        entry.path.size() == *entry.repository + 3 && entry.path[*entry.repository] == "lessons";
    if (is_document && !may_hide_work && !in_lesson) return;
    place.spare |= !in_lesson || entry.path.back() != "kernel.cu";
  }
  if (file.form == Form::archive && blocked.empty()) return open(entry, place);

  const Named named = lesson_of(place.path, assignment_->lessons);
  const bool unwanted =
      named.lesson != nullptr && !assignment_->wanted.contains(named.lesson->name);
  if (unwanted && named.clue != Clue::digit) {
    has_other_lessons_ = true;
    return;
  }
  const bool extra = place.spare || file.form != Form::source;
  if (++(extra ? extras_ : files_) > kMostFiles) return;
  Item item{.origin = place.origin, .reason = blocked, .upload = place.upload, .spare = true};
  item.packed = place.archives > 0;
  if (named.lesson != nullptr && !unwanted) item.lesson = named.lesson->name;
  Content content;
  if (blocked.empty() && file.form != Form::other && !file.is_archive()) {
    try {
      content.text = read_at_most(entry, kMostSourceMiB);
    } catch (const std::runtime_error& error) {
      content.cause = error.what();
    }
  }
  if (file.form == Form::source) {
    item.unlikely = unwanted;
    take(entry, content, place, named, item);
  } else if (blocked.empty()) {
    item.reason = why_not_graded(file.form);
    item.unlikely = is_document && (place.spare || !holds_cuda(content.text.value_or("")));
  } else {
    item.unlikely = !may_hide_work;
  }
  if (file.form != Form::other) item.may_solve = solvable(item.lesson, content.text);
  (extra ? extra_items_ : items_).push_back(std::move(item));
}

std::set<std::string> Pile::solvable(const std::string& lesson,
                                     const std::optional<std::string>& text) const {
  std::string narrow = text.value_or("");
  if (narrow.find('\0') != std::string::npos) std::erase(narrow, '\0');  // As UTF-16 has.
  std::set<std::string> names;
  for (const auto& [name, word] : assignment_->wanted) {
    if ((lesson.empty() || lesson == name) && (!text || holds_word(narrow, word)))
      names.insert(name);
  }
  return names;
}

void Pile::take(const Entry& entry, const Content& content, const Place& place, const Named& named,
                Item& item) const {
  const auto& wanted = assignment_->wanted;
  item.spare = place.spare;
  if (named.clue == Clue::none && wanted.size() == 1 && !entry.repository) {
    item.lesson = wanted.begin()->first;
    item.spare |= !is_kernel(file_name(place.path.back()).stem);
  }
  if (!item.reason.empty()) return;
  if (place.path.back().starts_with("kernel.saved-")) {
    item.spare = item.unlikely = true;
    item.reason = "is a copy that `clinic reset` kept; to grade it, rename it after its lesson";
  } else if (std::ranges::count(place.path, "solutions") > 0) {
    item.spare = true;
    item.reason =
        "lies in solutions/, where the course keeps its answers; if it is the student's own work, "
        "move it out of that folder";
  } else if (item.lesson.empty()) {
    item.reason = fmt::format("its name {}; rename it after its lesson, such as {}.cu",
                              named.clue == Clue::muddled
                                  ? "points to several lessons, or to none of this course's"
                                  : "does not say which lesson it is for",
                              wanted.empty() ? "03" : wanted.begin()->first);
  } else if (content.text) {
    item.digest = store_text(assignment_->store, report::plain_lines(*content.text));
  } else {
    item.reason = cannot_read(content.cause);
  }
}

// An upload is taken whole or not at all, so the order of its entries cannot matter.
void Pile::open(const Entry& entry, const Place& place) {
  if (++files_ > kMostFiles) return;
  const Pile before = *this;
  std::string cause;
  try {
    if (place.archives == kMostNesting) {
      throw std::runtime_error(fmt::format("it lies within {} other archives", kMostNesting));
    }
    const std::string bytes = read_at_most(entry, kMostArchiveMiB);
    walk_archive(std::string_view(bytes), *place.allowance, [&](const Entry& inner) {
      Place within = place;
      within.path.insert(within.path.end(), inner.path.begin(), inner.path.end());
      within.origin += '/' + spelled(inner.path);
      ++within.archives;
      consider(inner, within);
    });
    return;
  } catch (const std::system_error&) {
    throw;  // The store's failure is not the student's.
  } catch (const std::length_error&) {
    if (place.archives > 0) throw;
    cause = fmt::format("it holds over {} files or {} MiB", kMostEntries, kMostUnpackedMiB);
  } catch (const std::runtime_error& error) {
    cause = error.what();
  }
  *this = before;
  items_.push_back({.origin = place.origin, .reason = cannot_read(cause), .may_solve = solvable()});
}

std::map<std::string, HandedIn> Pile::settle(std::size_t student, const std::string& name,
                                             std::vector<Unplaced>& unplaced) const {
  if (std::max(files_, extras_) > kMostFiles) {
    unplaced.push_back(
        {name,
         fmt::format("handed in over {} files, too many to sort out; {}", kMostFiles, kAskAgain),
         student, solvable()});
  }
  if (files_ > kMostFiles) return {};
  std::vector<Item> items = items_;
  if (extras_ <= kMostFiles) items.insert(items.end(), extra_items_.begin(), extra_items_.end());

  const auto rank = [](const Item& item) { return std::pair(!item.spare, item.upload); };
  std::map<std::string, const Item*> best;
  for (const Item& item : items) {
    if (item.lesson.empty() || (item.spare && item.digest.empty())) continue;
    const Item*& held = best.try_emplace(item.lesson, &item).first->second;
    if (std::pair(rank(item), held->origin) > std::pair(rank(*held), item.origin)) held = &item;
  }
  std::map<std::string, HandedIn> files;
  for (const auto& [lesson, chosen] : best) {
    const Item& first = *chosen;
    const bool disputed = std::ranges::any_of(items, [&](const Item& item) {
      return item.lesson == first.lesson && rank(item) == rank(first) &&
             item.digest != first.digest && !(item.spare && item.digest.empty());
    });
    if (!disputed && !first.digest.empty()) files[lesson] = {first.origin, first.digest};
  }

  for (const Item& item : items) {
    const bool placed = files.contains(item.lesson);
    if (item.unlikely && (item.lesson.empty() ? has_other_lessons_ || !files.empty() : placed)) {
      continue;
    }
    // A loose file and an archive may be two parts of one submission, not one after the other.
    const bool replaced = placed && item.upload < best[item.lesson]->upload &&
                          item.packed == best[item.lesson]->packed;
    if (replaced || (placed && item.digest == files[item.lesson].digest)) continue;
    std::string reason = item.reason;
    if (reason.empty() && placed) {
      reason = fmt::format(
          "differs from {}, which was taken for {}; to grade this file, remove "
          "that one",
          files[item.lesson].origin, item.lesson);
    } else if (reason.empty()) {
      reason = fmt::format(
          "is one of several different files for {}, and nothing shows which is "
          "meant; keep one and remove the others",
          item.lesson);
    }
    unplaced.push_back({item.origin, reason, student, item.may_solve});
  }
  return files;
}

}  // namespace clinic::classroom::intake
