#include "grader/classroom/roster_layout.hpp"

#include <algorithm>
#include <regex>
#include <set>
#include <utility>

#include "grader/classroom/roster_names.hpp"

namespace clinic::classroom::intake {
namespace {

// NAME[_LATE]_USER_UPLOAD_FILE, or [LATE_]anon_CODE_UPLOAD_FILE. Typed text and links have no
// upload. A name may end in a small number, as "team_2" does.
std::optional<Owned> canvas_owner(const std::string& name) {
  static const std::string upload = R"(_(?:([1-9]\d{0,17})_(.+)|((?:text|link)\.html)))";
  static const std::regex anonymous(R"(()(LATE_)?anon_([A-Za-z0-9]+))" + upload);
  static const std::regex named(
      R"((.*?(?:_\d\d?(?=_[1-9]\d{2,}_[1-9]\d{2,}_))?)_(LATE_|late_)?([1-9]\d*))" + upload);
  std::smatch parts;
  const bool hidden = std::regex_match(name, parts, anonymous);
  if (!hidden && !std::regex_match(name, parts, named)) return std::nullopt;
  Student student{.name = parts[1], .id = parts[3], .late = parts[2].matched};
  if (hidden) student.name = "anon_" + std::exchange(student.id, "");  // No gradebook knows it.
  if (student.name.empty()) student.name = student.id;
  return Owned{
      student, parts[4].matched ? std::stoull(parts[4]) : 0, {parts[5].str() + parts[6].str()}};
}

// NAME_PARTICIPANT_assignsubmission_PLUGIN, as a folder or before a file's name.
std::optional<Owned> moodle_owner(const std::string& name) {
  static const std::regex named(R"((.+?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?)");
  std::smatch parts;
  if (name.find("_assignsubmission_") == std::string::npos ||
      !std::regex_match(name, parts, named)) {
    return std::nullopt;
  }
  return Owned{.student = {.name = parts[1], .id = parts[2]},
               .path = parts[3].length() > 0 ? Path{parts[3]} : Path{}};
}

// A folder; or an archive, which has the name that unpacking it would give.
std::optional<Owned> folder_owner(const std::string& name, bool is_folder) {
  if (is_folder) return Owned{.student = {.name = name}};
  const FileName file = file_name(name);
  if (file.form != Form::archive && file.form != Form::other_archive) return std::nullopt;
  return Owned{.student = {.name = file.stem}, .path = {name.substr(file.stem.size())}};
}

bool may_be_folder(const Entry& entry) {
  return entry.kind == FileKind::folder ||
         (entry.kind == FileKind::link && file_name(entry.path.back()).form == Form::text);
}

// The input's folders, and those of its files that say something of the layout.
struct Tree {
  std::map<std::string, Tree> folders;
  std::set<std::string> canvas_files;
  std::set<std::string> archives;  // Their stems.
  bool has_moodle_names = false;
  bool has_sources = false;
  bool holds_work = false;  // At any depth.

  void add(const Entry& entry) {
    const std::string& last = entry.path.back();
    const FileName file = may_be_folder(entry) ? FileName{} : file_name(last);
    const bool packed = file.form == Form::archive || file.form == Form::other_archive;
    Tree* tree = this;
    for (const std::string& name : entry.path) {
      tree->holds_work |= packed || file.form == Form::source;
      tree->has_moodle_names |= moodle_owner(name).has_value();
      if (&name == &last && !may_be_folder(entry)) {
        tree->has_sources |= file.form == Form::source;
        if (packed) tree->archives.insert(file.stem);
        if (!entry.repository && canvas_owner(name)) tree->canvas_files.insert(name);
        return;
      }
      tree = &tree->folders[name];
    }
  }

  [[nodiscard]] std::size_t count(
      const std::function<bool(const std::string&, const Tree&)>& fits) const {
    return static_cast<std::size_t>(std::ranges::count_if(
        folders, [&](const auto& folder) { return fits(folder.first, folder.second); }));
  }

  [[nodiscard]] std::optional<Platform> platform() const {
    if (has_moodle_names) return Platform::moodle;
    const std::size_t others = count([](const std::string& name, const Tree& folder) {
      return folder.holds_work && !canvas_owner(name);
    });
    if (canvas_files.size() > others) return Platform::canvas;
    return std::nullopt;
  }

  // How many students there would be, if this were the class.
  [[nodiscard]] std::size_t members() const {
    return archives.size() +
           count([&](const std::string& name, const Tree&) { return !archives.contains(name); });
  }

  [[nodiscard]] bool is_one_students(const std::vector<grader::Lesson>& lessons) const {
    const std::size_t repositories = count(
        [](const std::string&, const Tree& folder) { return folder.folders.contains("lessons"); });
    if (repositories > 1 || platform()) return false;
    const auto is_lesson = [&](const std::string& name) {
      return lesson_in(name, lessons).clue == Clue::whole;
    };
    const std::size_t lesson_folders = count([&](const std::string& name, const Tree& folder) {
      return name == "lessons" || (is_lesson(name) && folder.folders.empty());
    });
    if (lesson_folders > 0 || std::ranges::any_of(archives, is_lesson)) return true;
    return has_sources && repositories == 0 && members() <= 1;
  }
};

bool names_no_person(const std::string& name) {
  static const std::regex general(
      R"(src|code|cuda|repo|(my)?.?work|submission|(hw|homework|lab|assignment).?\d*|)"
      R"(kernel.?clinic(.main|.master)?)",
      std::regex::icase);
  return std::regex_match(name, general);
}

}  // namespace

std::optional<Owned> Layout::owner(const Entry& entry) const {
  if (alone) return Owned{.student = {.name = *alone}, .path = entry.path};
  const auto [outer, top] = std::ranges::mismatch(enclosing, entry.path);
  if (entry.escapes || outer != enclosing.end() || top == entry.path.end()) return std::nullopt;
  std::optional<Owned> owned;
  if (platform == Platform::canvas) owned = canvas_owner(*top);
  if (platform == Platform::moodle) owned = moodle_owner(*top);
  if (platform == Platform::folders) {
    owned = folder_owner(*top, top + 1 != entry.path.end() || may_be_folder(entry));
  }
  if (owned) owned->path.insert(owned->path.end(), top + 1, entry.path.end());
  return owned;
}

Layout find_layout(const std::function<void(const Visitor&)>& walk, const std::string& input_name,
                   const std::vector<grader::Lesson>& lessons) {
  Tree root;
  walk([&](const Entry& entry) {
    if (!entry.escapes) root.add(entry);
  });
  // A stray file beside the only folder does not make the input a student's own.
  const bool has_stray_file = root.has_sources && root.folders.size() == 1;
  root.has_sources &= !has_stray_file;
  if (root.is_one_students(lessons)) return {.alone = input_name};

  Path enclosing;
  for (const Tree* tree = &root;;) {
    if (const auto platform = tree->platform()) return {*platform, enclosing};
    if (tree->members() > 1) return {Platform::folders, enclosing};
    if (tree->folders.empty()) break;
    const auto& [name, only] = *tree->folders.begin();
    enclosing.push_back(name);
    if (only.is_one_students(lessons)) break;
    tree = &only;
  }
  // In a class of one, the student is the innermost folder that may be named after a person.
  while (enclosing.size() > 1 && names_no_person(enclosing.back())) enclosing.pop_back();
  if (!enclosing.empty()) enclosing.pop_back();
  return {Platform::folders, enclosing};
}

}  // namespace clinic::classroom::intake
