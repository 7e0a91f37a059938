// Whose each file is: where the students lie within the input, and how they are named there.
#pragma once

#include "grader/classroom/submissions/names.hpp"
#include "grader/classroom/submissions/platforms.hpp"

namespace clinic::classroom::intake {

struct Layout {
  // A folder whose files and folders are students'.
  struct Part {
    Platform platform = Platform::folders;
    Owners owners;        // Those that their own names do not settle.
    std::string section;  // "Section A/". Empty for the whole class, or for one assignment of it.
    Path lesson_folder;   // Its own name, if that is a lesson's.
  };

  std::optional<std::string> alone;  // The student's name, if all the input is one student's.
  std::map<Path, Part> parts;
  std::set<std::string> namesakes;  // They are in several sections, and are told apart by those.
  std::set<Path> outputs;           // Of gradings.
  bool is_plainly_a_class = false;  // It cannot be one student's upload.

  // Throws std::runtime_error if it has both Canvas's and Moodle's, whose ids must not be mixed.
  [[nodiscard]] Platform platform() const;
  [[nodiscard]] bool passes_over(const Entry& entry) const;
  [[nodiscard]] std::optional<Owned> owner(const Entry& entry) const;
};

// `walk` shows it every entry. If the input is one student's work, that student is `input_name`.
// Throws std::runtime_error if the input is itself a grading's output.
Layout find_layout(const std::function<void(const Visitor&)>& walk, const std::string& input_name,
                   const Lessons& lessons);

}  // namespace clinic::classroom::intake
