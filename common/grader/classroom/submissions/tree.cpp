#include "grader/classroom/submissions/tree.hpp"

#include <algorithm>

namespace clinic::classroom::intake {
namespace {

using LessonSet = std::set<const grader::Lesson*>;  // With null for work whose lesson is not named.

template <typename Test>
std::size_t count_folders(const Tree& tree, Test fits) {
  return std::ranges::count_if(
      tree.folders, [&](const auto& folder) { return fits(folder.first, folder.second); });
}

LessonSet lessons_within(const Tree& tree, const Lessons& lessons) {
  LessonSet found;
  for (const std::string& name : tree.sources) {
    found.insert(lesson_in(file_name(name).stem, lessons).lesson);
  }
  for (const std::string& stem : tree.archives) found.insert(lesson_in(stem, lessons).lesson);
  for (const auto& [name, folder] : tree.folders) {
    const grader::Lesson* named = lesson_in(name, lessons).lesson;
    found.merge(named != nullptr ? LessonSet{named} : lessons_within(folder, lessons));
  }
  return found;
}

// Whose the work in a folder would be, if it held a class.
struct People {
  std::map<std::string, LessonSet> work;
  std::size_t nameless = 0;  // Files and folders with work, whose names are no person's.

  void add(const std::string& person, LessonSet lessons) {
    if (person.empty()) {
      ++nameless;
    } else {
      work[person].merge(lessons);
    }
  }

  void add_sources(const Tree& tree, const Lessons& lessons) {
    for (const std::string& name : tree.sources) {
      const std::string stem = file_name(name).stem;
      add(person_in(stem, lessons), {lesson_in(stem, lessons).lesson});
    }
  }

  // One student's files are for different lessons; a class's are for the same ones.
  [[nodiscard]] LessonSet shared() const {
    LessonSet seen;
    LessonSet twice;
    for (const auto& [person, lessons] : work) {
      for (const grader::Lesson* lesson : lessons) {
        if (!seen.insert(lesson).second) twice.insert(lesson);
      }
    }
    return twice;
  }

  [[nodiscard]] bool may_be_class() const { return work.size() > nameless; }
  [[nodiscard]] bool is_class() const { return may_be_class() && !shared().empty(); }
};

// A source's name is weak evidence, so it names a person only `with_sources`.
People people_in(const Tree& tree, const Lessons& lessons, bool with_sources) {
  People people;
  if (tree.platform() != Platform::folders) {
    for (const std::string& name : tree.moodle_students) people.add(name, {nullptr});
    for (const auto& [name, owned] : canvas_owners(tree.canvas_files)) {
      people.add(owned.student.name, {nullptr});
    }
    return people;
  }
  if (tree.folders.contains("lessons")) return people;
  for (const auto& [name, folder] : tree.folders) {
    if (folder.holds_work) people.add(person_in(name, lessons), lessons_within(folder, lessons));
  }
  for (const std::string& stem : tree.archives) {
    people.add(person_in(stem, lessons), {lesson_in(stem, lessons).lesson});
  }
  if (with_sources) {
    people.add_sources(tree, lessons);
  } else {
    people.nameless += tree.sources.size();
  }
  return people;
}

// Whatever lies beside it: a platform's download, a section by its name, or a folder of those.
bool is_plainly_a_part(const std::string& name, const Tree& tree, const Lessons& lessons) {
  if (is_section(name) && !tree.is_opaque) {
    return !tree.holds_work || people_in(tree, lessons, true).may_be_class() ||
           !tree.parts(lessons).empty();
  }
  if (tree.platform() != Platform::folders) return tree.is_plainly_a_class(lessons);
  return count_folders(tree, [&](const std::string& inner, const Tree& folder) {
           return is_section(inner) && folder.holds_work &&
                  is_plainly_a_part(inner, folder, lessons);
         }) > 0;
}

// Whether each folder with work holds people's: either all are named after the work, as "hw1" is,
// or they hold several people each, and not the same ones, as students' own subfolders would be.
bool is_all_parts(const Tree& tree, const Lessons& lessons) {
  const auto names_work = [&](const std::string& name) {
    return person_in(name, lessons).empty() &&
           name.find_first_not_of("0123456789") != std::string::npos;
  };
  const std::size_t working =
      count_folders(tree, [](const std::string&, const Tree& folder) { return folder.holds_work; });
  if (working <= tree.sources.size() + tree.archives.size()) return false;
  const bool by_name = count_folders(tree, [&](const std::string& name, const Tree& folder) {
                         return folder.holds_work && names_work(name);
                       }) == working;
  bool has_class = false;
  std::size_t total = 0;
  std::set<std::string> different;
  for (const auto& [name, folder] : tree.folders) {
    if (!folder.holds_work) continue;
    const People people = people_in(folder, lessons, by_name);
    if (!people.may_be_class()) return false;
    has_class |= people.is_class();
    total += people.work.size();
    for (const auto& member : people.work) different.insert(member.first);
  }
  return has_class &&
         (by_name || (working > 1 && total >= 2 * working && 4 * different.size() > 3 * total));
}

}  // namespace

bool may_be_folder(const Entry& entry) {
  return entry.kind == FileKind::folder ||
         (entry.kind == FileKind::link && file_name(entry.path.back()).form == Form::text);
}

void Tree::add(const Entry& entry) {
  const std::string& last = entry.path.back();
  const bool is_folder = may_be_folder(entry);
  const FileName file = is_folder ? FileName{} : file_name(last);
  Tree* tree = this;
  for (const std::string& name : entry.path) {
    if (entry.marks_output && &name == &last) {
      tree->is_output = true;
      return;
    }
    tree->holds_source |= file.form == Form::source;
    tree->holds_work |= file.form == Form::source || file.is_archive();
    if (const auto owned = moodle_owner(name)) tree->moodle_students.insert(owned->student.name);
    if (&name != &last || is_folder) tree = &tree->folders[name];
  }
  if (is_folder) {
    tree->is_opaque |= entry.kind == FileKind::link || !entry.trouble.empty();
    return;
  }
  if (file.form == Form::source) tree->sources.insert(last);
  if (file.is_archive()) tree->archives.insert(file.stem);
  if (!entry.repository && is_canvas_name(last)) tree->canvas_files.insert(last);
}

void Tree::drop_outputs(const Path& here, std::set<Path>& dropped) {
  for (auto next = folders.begin(); next != folders.end();) {
    auto& [name, folder] = *next;
    Path path = here;
    path.push_back(name);
    const bool had_folders = !folder.folders.empty();
    folder.drop_outputs(path, dropped);
    const bool emptied = had_folders && folder.members().empty();
    if (!folder.holds_source && (folder.is_output || emptied)) {
      dropped.insert(path);
      next = folders.erase(next);
    } else {
      ++next;
    }
  }
}

Platform Tree::platform() const {
  if (!moodle_students.empty()) return Platform::moodle;
  if (canvas_files.empty()) return Platform::folders;
  const std::size_t others = count_folders(*this, [](const std::string& name, const Tree& folder) {
    return folder.holds_work && !is_canvas_name(name);
  });
  return canvas_files.size() > others ? Platform::canvas : Platform::folders;
}

std::set<std::string> Tree::members() const {
  std::set<std::string> names = archives;
  for (const auto& folder : folders) names.insert(folder.first);
  return names;
}

bool Tree::is_one_students(const Lessons& lessons) const {
  const std::size_t repositories = count_folders(*this, [](const std::string&, const Tree& folder) {
    return folder.folders.contains("lessons");
  });
  if (repositories > 1) return false;
  const auto is_lesson = [&](const std::string& name) {
    return lesson_in(name, lessons).clue == Clue::whole;
  };
  const std::size_t lesson_folders =
      count_folders(*this, [&](const std::string& name, const Tree& folder) {
        return name == "lessons" || (is_lesson(name) && folder.folders.empty());
      });
  if (lesson_folders > 0 || std::ranges::any_of(archives, is_lesson)) return true;
  return !sources.empty() && repositories == 0 && members().size() <= 1;
}

bool Tree::is_plainly_a_class(const Lessons& lessons) const {
  return people_in(*this, lessons, false).is_class();
}

Owners Tree::loose_owners(const Lessons& lessons, bool holds_people) const {
  People people{.nameless = count_folders(*this, [](const std::string&, const Tree& folder) {
                  return folder.holds_work;
                })};
  people.add_sources(*this, lessons);
  if (folders.contains("lessons") || !(holds_people ? people.may_be_class() : people.is_class()))
    return {};
  // If only files that name no lesson compete, the numbers count people: student_01, student_40.
  const bool names_lessons = people.shared() != LessonSet{nullptr};
  Owners owners;
  for (const std::string& name : sources) {
    const std::string stem = file_name(name).stem;
    std::string person = person_in(stem, lessons);
    if (person.empty()) continue;
    if (!names_lessons && lesson_in(stem, lessons).lesson != nullptr) person = stem;
    owners[name] = {.student = {.name = person},
                    .path = {std::string(name).erase(name.find(person), person.size())}};
  }
  return owners;
}

std::set<std::string> Tree::parts(const Lessons& lessons) const {
  if (platform() != Platform::folders || folders.contains("lessons")) return {};
  const bool all = is_all_parts(*this, lessons);
  std::set<std::string> names;
  for (const auto& [name, folder] : folders) {
    if ((all && folder.holds_work) || is_plainly_a_part(name, folder, lessons)) names.insert(name);
  }
  return names;
}

}  // namespace clinic::classroom::intake
