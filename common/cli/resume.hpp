// `clinic` with no command: show progress and the report on the first unsolved lesson.
#pragma once

#include <vector>

#include "cli/progress.hpp"

namespace clinic::cli {

int resume();

// What follows a report on the way through the course.
void print_directions(const grader::Lesson& lesson, const std::vector<grader::Lesson>& lessons);

}  // namespace clinic::cli
