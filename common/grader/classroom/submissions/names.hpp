// What the name of a file or a folder says: of its form, its lesson and its owner.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "grader/lesson.hpp"

namespace clinic::classroom::intake {

using Lessons = std::vector<grader::Lesson>;

enum class Form : std::uint8_t {
  source,         // CUDA, which can be graded.
  archive,        // One that can be read.
  other_archive,  // One that cannot.
  other_code,
  text,  // Code may have been pasted into it.
  course_file,
  other,
};

struct FileName {
  std::string stem;  // Without the extensions that gave its form.
  Form form = Form::other;

  [[nodiscard]] bool is_archive() const {
    return form == Form::archive || form == Form::other_archive;
  }
};

FileName file_name(const std::string& name);

// "kernel", also as a platform or a browser renames it: "kernel-1", "Kernel (2)".
bool is_kernel(const std::string& stem);

enum class Clue : std::uint8_t {
  none,
  muddled,  // It names several lessons, or one that the course lacks.
  digit,    // "3", which may as well count an assignment's parts.
  mention,  // "03", "alice_lesson3_final"
  whole,    // "03_sizeof_pointer", "Lesson 3"
};

struct Named {
  Clue clue = Clue::none;
  const grader::Lesson* lesson = nullptr;
};

Named lesson_in(const std::string& stem, const Lessons& lessons);

// The part that may name a person, being no lesson's and no word such as "final": the "ada" of
// "hw1_ada_03". Empty if there is none.
std::string person_in(const std::string& stem, const Lessons& lessons);

// "Section A", "tut-03".
bool is_section(const std::string& name);

}  // namespace clinic::classroom::intake
