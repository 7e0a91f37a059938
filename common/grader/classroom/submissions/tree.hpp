// The input's folders, and what their shape shows: a student's work, a class, or its sections.
#pragma once

#include "grader/classroom/submissions/names.hpp"
#include "grader/classroom/submissions/platforms.hpp"

namespace clinic::classroom::intake {

struct Tree {
  std::map<std::string, Tree> folders;
  std::set<std::string> sources;
  std::set<std::string> archives;  // Their stems.
  std::set<std::string> canvas_files;
  std::set<std::string> moodle_students;
  bool is_output = false;     // Of a grading.
  bool is_opaque = false;     // A link, or a folder that cannot be listed.
  bool holds_source = false;  // At any depth, as is the next.
  bool holds_work = false;

  void add(const Entry& entry);
  // Removes the outputs of gradings and the folders that hold nothing else, and lists them.
  void drop_outputs(const Path& here, std::set<Path>& dropped);

  // From the names that it holds itself.
  [[nodiscard]] Platform platform() const;
  // Its folders and archives: how many students there would be, if this were a class of those.
  [[nodiscard]] std::set<std::string> members() const;
  [[nodiscard]] bool is_one_students(const Lessons& lessons) const;
  // Its folders or archives are named like people, and two of them have work for one lesson.
  [[nodiscard]] bool is_plainly_a_class(const Lessons& lessons) const;
  // Whose its own sources are, if they are a class's: ada.cu and bo.cu. One name is enough if
  // it is known that the folder `holds_people`.
  [[nodiscard]] Owners loose_owners(const Lessons& lessons, bool holds_people = false) const;
  // Its folders that hold students' work and are no student's: sections, or assignments.
  [[nodiscard]] std::set<std::string> parts(const Lessons& lessons) const;
};

// A link may stand for one.
bool may_be_folder(const Entry& entry);

}  // namespace clinic::classroom::intake
