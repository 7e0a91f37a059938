// The course's lessons, as their folders and lesson.yaml files describe them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "problems/problem.hpp"
#include "report/verdict.hpp"

namespace clinic::grader {

struct Lesson {
  std::string name;  // "03_sizeof_pointer"
  std::string title;
  const problems::Problem* problem = nullptr;
  problems::Shape size;
  std::vector<problems::Shape> more_sizes;  // Tried besides the problem's awkward shapes.
  report::Stage starter_stage = report::Stage::build;        // Where the untouched file must fail,
  report::Kind starter_finding = report::Kind::unsupported;  // and with what.
  std::vector<report::Kind> efficiency;  // The efficiency findings that count as errors.
  std::vector<int> harmless_alone;       // Hunks of the fix, from 1, whose fault passes alone.
  bool failing_calls = false;        // Each call is also made to fail, and the program must notice.
  std::optional<double> most_reads;  // How many times over the kernels may read the inputs.
  std::filesystem::path student_file;
  std::filesystem::path solution_file;
  std::filesystem::path starter_file;  // Only a copy without the solutions has it.

  [[nodiscard]] bool has_solution() const { return std::filesystem::exists(solution_file); }
  [[nodiscard]] std::filesystem::path course() const {
    return student_file.parent_path().parent_path().parent_path();
  }
  [[nodiscard]] std::string number() const { return name.substr(0, name.find('_')); }
  // A lesson with several faults, each a hunk of the fix.
  [[nodiscard]] bool is_case() const { return name.starts_with(number() + "_case_"); }
};

// Where a copy without the solutions keeps the starter, within the course. The extension keeps it
// from being taken for a student's work.
std::filesystem::path starter_path(const std::string& lesson_name);

// The lesson's solution_file. Throws std::runtime_error, saying so, if this copy has none.
const std::filesystem::path& solution_of(const Lesson& lesson);

// In the course's order. Throws std::runtime_error, naming the file, if a lesson.yaml is wrong.
std::vector<Lesson> load_lessons(const std::filesystem::path& course);

// "3", "03", "sizeof_pointer", "03_sizeof_pointer" and "lessons/03_sizeof_pointer/" all name one
// lesson. Throws std::invalid_argument if `wanted` names none.
const Lesson& lesson_named(const std::vector<Lesson>& lessons, std::string_view wanted);

}  // namespace clinic::grader
