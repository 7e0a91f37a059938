// Reads the user's source files, by the places that findings point at. When the text cannot be
// understood, the answer is empty.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "checks/words.hpp"
#include "report/finding.hpp"

namespace clinic::checks {

// A header of the toolkit, the system or the course, or a file that is not there to be shown.
bool is_library_file(const std::string& path);

// In host code's line information, nvcc 13.2 spells each byte of a letter outside ASCII as three
// octal digits: "café" is "caf303251". Undoes that, unless a file has the name as it stands.
std::string real_file_name(const std::string& name);

// A file with its comments blanked out: all of it, from the start of a line on, or to a line's end.
std::string_view text_of(const std::string& path);
std::string_view text_from(const report::Location& location);
std::string_view text_through(const report::Location& location);
std::string_view line_text(const report::Location& location);

// The arguments of the first call or declaration of `name`, or of a name that starts so, in the
// statement at this place.
std::vector<std::string> arguments_at(const report::Location& location, std::string_view name);

}  // namespace clinic::checks
