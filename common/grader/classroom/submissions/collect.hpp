// Reading a roster from the folder or the zip that an instructor has.
#pragma once

#include <filesystem>
#include <vector>

#include "grader/classroom/roster.hpp"
#include "grader/lesson.hpp"

namespace clinic::classroom {

// Places files among all the course's `lessons`, and copies those of `wanted` into `store`, one at
// a time. Throws if the input as a whole cannot be read, or is past a limit.
Roster collect(const std::filesystem::path& input, const std::vector<grader::Lesson>& lessons,
               const std::vector<grader::Lesson>& wanted, const std::filesystem::path& store);

// The same for a folder that holds the work of one student, in whatever form.
Roster collect_one(const std::filesystem::path& folder, const std::vector<grader::Lesson>& lessons,
                   const std::vector<grader::Lesson>& wanted, const std::filesystem::path& store);

}  // namespace clinic::classroom
