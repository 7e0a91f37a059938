// How Canvas and Moodle name what they hand to an instructor.
#pragma once

#include <set>

#include "grader/classroom/roster.hpp"
#include "grader/classroom/submissions/entries.hpp"

namespace clinic::classroom::intake {

struct Owned {
  Student student;           // With no files.
  std::uint64_t upload = 0;  // Canvas counts its uploads; a later one has a greater number.
  Path path;                 // As the student named it. Empty for the student's folder itself.
};

using Owners = std::map<std::string, Owned>;  // By the name of a file or a folder.

bool is_canvas_name(const std::string& name);

// Those of one download's names that are Canvas's. They are read together, since one alone may not
// show where its student's name ends.
Owners canvas_owners(const std::set<std::string>& names);

std::optional<Owned> moodle_owner(const std::string& name);

}  // namespace clinic::classroom::intake
