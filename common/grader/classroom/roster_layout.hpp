// Whose each file is: where the class lies within the input, and how its platform names students.
#pragma once

#include "grader/classroom/roster.hpp"
#include "grader/classroom/roster_entries.hpp"

namespace clinic::classroom::intake {

struct Owned {
  Student student;           // With no files.
  std::uint64_t upload = 0;  // Canvas counts its uploads; a later one has a greater number.
  Path path;                 // As the student named it. Empty for the student's folder itself.
};

struct Layout {
  Platform platform = Platform::folders;
  Path enclosing;                    // The folders around the class.
  std::optional<std::string> alone;  // The student's name, if all the input is one student's.

  [[nodiscard]] std::optional<Owned> owner(const Entry& entry) const;
};

// `walk` shows it every entry. If the input is one student's work, that student is `input_name`.
Layout find_layout(const std::function<void(const Visitor&)>& walk, const std::string& input_name,
                   const std::vector<grader::Lesson>& lessons);

}  // namespace clinic::classroom::intake
