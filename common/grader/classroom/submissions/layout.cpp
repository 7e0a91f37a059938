#include "grader/classroom/submissions/layout.hpp"

#include <algorithm>
#include <stdexcept>

#include "grader/classroom/submissions/tree.hpp"

namespace clinic::classroom::intake {
namespace {

// A folder; or an archive, which has the name that unpacking it would give.
std::optional<Owned> folder_owner(const std::string& name, bool is_folder) {
  if (is_folder) return Owned{.student = {.name = name}};
  const FileName file = file_name(name);
  if (!file.is_archive()) return std::nullopt;
  return Owned{.student = {.name = file.stem}, .path = {name.substr(file.stem.size())}};
}

struct PartFinder {
  const Lessons& lessons;
  Layout& layout;
  std::map<std::string, std::string> section_by_name;

  void add(const Tree& tree, const Path& path, const std::string& section, bool holds_people) {
    Layout::Part& part = layout.parts[path] = {.platform = tree.platform(), .section = section};
    if (!path.empty() && lesson_in(path.back(), lessons).clue == Clue::whole) {
      part.lesson_folder = {path.back()};
    }
    if (part.platform == Platform::canvas) {
      std::set<std::string> names = tree.canvas_files;
      for (const auto& unpacked : tree.folders) names.insert(unpacked.first);
      part.owners = canvas_owners(names);
    }
    if (part.platform != Platform::folders) return;

    part.owners = tree.loose_owners(lessons, holds_people);
    std::set<std::string> students = tree.members();
    for (const auto& [name, owned] : part.owners) students.insert(owned.student.name);
    for (const std::string& name : tree.parts(lessons)) {
      students.erase(name);
      Path inner = path;
      inner.push_back(name);
      add(tree.folders.at(name), inner,
          person_in(name, lessons).empty() ? section : section + name + '/', true);
    }
    for (const std::string& name : students) {
      if (section_by_name.try_emplace(name, section).first->second != section) {
        layout.namesakes.insert(name);
      }
    }
  }
};

}  // namespace

Platform Layout::platform() const {
  std::set<Platform> found;
  for (const auto& [path, part] : parts) found.insert(part.platform);
  found.erase(Platform::folders);
  if (found.size() > 1) {
    throw std::runtime_error("the input has both Canvas's and Moodle's files; grade them apart");
  }
  return found.empty() ? Platform::folders : *found.begin();
}

bool Layout::passes_over(const Entry& entry) const {
  return entry.marks_output || std::ranges::any_of(outputs, [&](const Path& output) {
           return std::ranges::mismatch(output, entry.path).in1 == output.end();
         });
}

std::optional<Owned> Layout::owner(const Entry& entry) const {
  if (alone) return Owned{.student = {.name = *alone}, .path = entry.path};
  const Part* part = nullptr;
  auto top = entry.path.end();
  for (const auto& [path, candidate] : parts) {  // An inner one comes after those around it.
    const auto [outer, inner] = std::ranges::mismatch(path, entry.path);
    if (outer != path.end()) continue;
    part = &candidate;
    top = inner;
  }
  if (entry.escapes || top == entry.path.end()) return std::nullopt;

  std::optional<Owned> owned;
  if (const auto known = part->owners.find(*top); known != part->owners.end()) {
    owned = known->second;
  } else if (part->platform == Platform::moodle) {
    owned = moodle_owner(*top);
  } else if (part->platform == Platform::folders) {
    owned = folder_owner(*top, top + 1 != entry.path.end() || may_be_folder(entry));
  }
  if (!owned) return std::nullopt;
  if (namesakes.contains(owned->student.name)) owned->student.name.insert(0, part->section);
  owned->path.insert(owned->path.begin(), part->lesson_folder.begin(), part->lesson_folder.end());
  owned->path.insert(owned->path.end(), top + 1, entry.path.end());
  return owned;
}

Layout find_layout(const std::function<void(const Visitor&)>& walk, const std::string& input_name,
                   const Lessons& lessons) {
  Tree root;
  walk([&](const Entry& entry) {
    if (!entry.escapes) root.add(entry);
  });
  if (root.is_output) {
    throw std::runtime_error(input_name +
                             " holds a grading's results; the grades need a folder of their own");
  }
  Layout layout;
  root.drop_outputs({}, layout.outputs);
  // A stray file beside the only folder does not make the input a student's own.
  if (root.folders.size() == 1 && root.loose_owners(lessons).empty()) root.sources.clear();

  Path enclosing;
  for (const Tree* tree = &root;; tree = &tree->folders.begin()->second) {
    const bool is_class = tree->platform() != Platform::folders ||
                          !tree->loose_owners(lessons).empty() || !tree->parts(lessons).empty();
    if (!is_class && tree->is_one_students(lessons)) {
      if (tree == &root) layout.alone = input_name;
      break;
    }
    if (is_class || tree->members().size() > 1) {
      layout.is_plainly_a_class = is_class || tree->is_plainly_a_class(lessons);
      PartFinder{lessons, layout}.add(*tree, enclosing, "", false);
      return layout;
    }
    if (tree->folders.empty()) break;
    enclosing.push_back(tree->folders.begin()->first);
  }
  // In a class of one, the student is the innermost folder that may be named after a person.
  while (enclosing.size() > 1 && person_in(enclosing.back(), lessons).empty()) enclosing.pop_back();
  if (!enclosing.empty()) enclosing.pop_back();
  layout.parts[enclosing] = {};
  return layout;
}

}  // namespace clinic::classroom::intake
