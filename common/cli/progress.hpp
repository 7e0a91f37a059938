// Which lessons the student has solved. A pass belongs to the content of the file that earned it.
#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "grader/grade.hpp"

namespace clinic::cli {

// The file has a version line and then a line for each pass: the lesson's name and a digest. A hint
// that was shown has a line too: "hint", the name and its number. Lines are only ever appended, so
// two clinics at once lose nothing and a damaged line costs one regrade.
class Progress {
 public:
  // Throws std::runtime_error if a later release wrote the file.
  explicit Progress(std::filesystem::path file);
  static Progress of_course();

  [[nodiscard]] bool is_solved(const grader::Lesson& lesson) const;
  // Null if all are solved.
  [[nodiscard]] const grader::Lesson* first_unsolved(
      const std::vector<grader::Lesson>& lessons) const;

  // Grades the student's file, and remembers a pass that the simulator gave at the lesson's size.
  report::Verdict attempt(const grader::Lesson& lesson, const grader::GradeOptions& options = {},
                          bool afresh = false);

  [[nodiscard]] std::size_t hints_seen(const grader::Lesson& lesson) const;
  void see_next_hint(const grader::Lesson& lesson);

 private:
  // If the file cannot be written, it says so and carries on: the verdict still stands.
  void add(const std::string& line);

  std::filesystem::path file_;
  std::set<std::string> lines_;
};

// Empty if it cannot be read, or is too large to grade.
std::string source_or_nothing(const std::filesystem::path& file);

inline std::filesystem::path walkthrough_of(const grader::Lesson& lesson) {
  return lesson.student_file.parent_path() / "README.md";
}

// The lesson of that name; with none, the first that is unsolved, or else the last.
grader::Lesson named_or_current(const std::optional<std::string>& name);

}  // namespace clinic::cli
