// What the class's page and the students' pages share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

// Each student's page, from the folder of reports: "feedback/Ada-Byron-17-3fa9c1d2.html". Fit for a
// link as it is, and distinct even where case is ignored.
std::vector<std::string> page_names(const Roster& roster);

// A page that runs no script and loads nothing. `title` is text, and `body` is markup.
std::string whole_page(std::string_view title, std::string_view kind, std::string_view body);

// A name or a path, whose direction of writing does not affect what stands beside it.
std::string isolated(std::string_view text);

// The class in the style sheet, and a sign that says the same without colour.
struct Look {
  std::string_view style;
  std::string_view sign;
};
Look look_of(const Mark& mark, const MarkedLesson& lesson);

}  // namespace clinic::classroom
