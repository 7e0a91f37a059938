// What a copy of the course consists of. Each holds the starters as released, whatever has been
// done to the lessons' files since. All throw std::runtime_error if a starter cannot be had.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grader/lesson.hpp"

namespace clinic::grader {

struct CopiedFile {
  std::string content;
  unsigned mode = 0644;
};

// By path within the copy.
using CourseCopy = std::map<std::string, CopiedFile>;

// One lesson's manifest and starter, with its folder of solutions/ if it has one.
CourseCopy exercise_copy(const Lesson& lesson);

// The least in which `./clinic` grades these lessons: what builds the harness, the manifests and
// the starters.
CourseCopy grading_copy(const std::vector<Lesson>& lessons);

// That, with the walkthroughs and the students' manual, and nothing that gives a solution away.
CourseCopy student_copy(const std::vector<Lesson>& lessons);

// The whole lessons, with such solutions as there are, and the manual; but no harness.
CourseCopy workspace_copy(const std::vector<Lesson>& lessons);

}  // namespace clinic::grader
