#include "grader/classroom/reports/page_parts.hpp"

#include <fmt/format.h>

#include <cctype>
#include <set>

#include "grader/classroom/reports/wording.hpp"
#include "grader/files.hpp"
#include "page_style.hpp"
#include "report/html.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

// Letters and digits of any script, joined by hyphens. At four bytes each, they fit a file's name.
std::string page_stem(std::string_view name, std::size_t most_characters) {
  std::string stem;
  for (const char c : report::printable(name)) {
    const auto byte = static_cast<unsigned char>(c);
    if (byte >= 0x80 || std::isalnum(byte) != 0) {
      stem += c;
    } else if (!stem.empty() && !stem.ends_with('-')) {
      stem += '-';
    }
  }
  stem = report::wrap(stem, most_characters).front();
  return stem.empty() || stem.ends_with('-') ? stem : stem + '-';
}

}  // namespace

// The tag depends on the student alone, so that a name does not pass to another in a later run.
std::vector<std::string> page_names(const Roster& roster) {
  constexpr std::size_t kTagDigits = 8;
  std::vector<std::string> names;
  std::set<std::string> tags;
  for (const Student& student : roster.students) {
    std::string digest = student.name + '/' + student.id;
    std::string tag;
    do {
      digest = grader::digest(digest);
      tag = digest.substr(digest.size() - kTagDigits);
    } while (!tags.insert(tag).second);
    names.push_back(fmt::format("feedback/{}{}{}.html", page_stem(student.name, 40),
                                page_stem(student.id, 12), tag));
  }
  return names;
}

std::string whole_page(std::string_view title, std::string_view kind, std::string_view body) {
  return fmt::format("{}<body class=\"{}\">\n{}</body>\n</html>\n",
                     report::page_head(title, kClassroomStyle, report::Scripts::none), kind, body);
}

std::string isolated(std::string_view text) {
  return fmt::format("<bdi>{}</bdi>", report::as_text(text));
}

Look look_of(const Mark& mark, const MarkedLesson& lesson) {
  if (mark.state == State::untouched) return {"none", "="};
  if (mark.state == State::missing) return {"none", "–"};
  if (mark.state == State::not_graded) return {"open", "?"};
  return is_pass(mark, lesson) ? Look{"pass", "✓"} : Look{"fail", "✗"};
}

}  // namespace clinic::classroom
