// Who handed in what, as data.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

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

}  // namespace clinic::classroom
