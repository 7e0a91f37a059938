// Grading one submission within a platform's time limit.
#pragma once

#include <chrono>
#include <filesystem>

#include "grader/classroom/gradebook.hpp"
#include "grader/classroom/gradescope/zip.hpp"
#include "grader/sandbox.hpp"

namespace clinic::classroom {

// What is set aside for each lesson: enough for the slowest solution on half a core.
inline constexpr std::chrono::seconds kTimeForLesson{15};

// Writes `results_file` at the start and after each lesson. If the machine can grade none of the
// files, it throws and leaves no such file, which Gradescope shows as the autograder's own error.
Gradebook grade_submission(const Autograder& autograder, const grader::Sandbox& sandbox,
                           const std::filesystem::path& submission,
                           const std::filesystem::path& results_file);

// Grades the starters as a submission, and throws unless each fails where its lesson says it must.
void grade_trial_submission(const Autograder& autograder, const grader::Sandbox& sandbox);

}  // namespace clinic::classroom
