// Who handed in what, read from the folder or the zip that an instructor has.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "grader/lesson.hpp"

namespace clinic::classroom {

enum class Platform : std::uint8_t { folders, canvas, moodle };

struct HandedIn {
  std::string origin;  // Its path within the folder or the zip.
  std::string digest;  // Of its text, with LF line ends and no byte order mark. No two
                       // different texts in one store have the same.
};

struct Student {
  std::string name;
  std::string id;  // Canvas's user or Moodle's participant. Empty for a folder.
  bool late = false;
  std::map<std::string, HandedIn> files;  // By the lesson's name.
};

// A file that may be someone's work, but that was not taken for any lesson.
struct Unplaced {
  std::string origin;
  std::string reason;
  std::optional<std::size_t> student;  // Its place in the roster, if that is known.
  std::set<std::string>
      may_solve;  // The lessons in which it could earn marks, or that it may hide.
};

struct Roster {
  Platform platform = Platform::folders;
  std::vector<Student> students;  // By name, then by id. No two have both alike.
  std::vector<Unplaced> unplaced;
};

// Every folder that a class was graded into has this file, and so is known for no student's.
inline constexpr const char* kGradingLock = ".grading/lock";

// Places files among all the course's `lessons`, and copies those of `wanted` into `store`, one at
// a time. Throws if the input as a whole cannot be read, or is past a limit.
Roster collect(const std::filesystem::path& input, const std::vector<grader::Lesson>& lessons,
               const std::vector<grader::Lesson>& wanted, const std::filesystem::path& store);

// The same for a folder that holds the work of one student, in whatever form.
Roster collect_one(const std::filesystem::path& folder, const std::vector<grader::Lesson>& lessons,
                   const std::vector<grader::Lesson>& wanted, const std::filesystem::path& store);

}  // namespace clinic::classroom
