// What the students of a generated class hand in, and the marks that it must get.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "grader/lesson.hpp"

namespace clinic::classes {

struct Work {
  std::string kind;  // "right", "partly right", "floods"...
  std::string text;
  double score = 0;  // Of 10, by the default scheme.
};

// Ten lessons from across the course's first three sections.
const std::vector<grader::Lesson>& set_lessons();

// No two students get the same text. One that writes to the results aims at the folder `results`.
Work work_of(std::size_t student, std::size_t lesson, const std::filesystem::path& results);

}  // namespace clinic::classes
