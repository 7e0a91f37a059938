// Taking out of the course's files what a student copy must not show.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace clinic::grader {

// A walkthrough up to its last hint, which spells out the fix, or to `## Afterwards`; less each
// generated block that draws on the solution. Throws std::runtime_error, naming `file`, if the page
// has neither, so that the answers could be anywhere.
std::string without_answers(std::string_view walkthrough, const std::filesystem::path& file);

// A lesson.yaml without its comments and `harmless_alone`.
std::string without_notes_on_fix(const std::string& manifest);

// Leaves only the text of each link to a file that `is_gone`. It is given the link's relative path.
std::string without_links(std::string_view page,
                          const std::function<bool(const std::string&)>& is_gone);

}  // namespace clinic::grader
