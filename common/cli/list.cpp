#include "cli/list.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

// Each line of sections.txt has the number of a section's first lesson, a space and its title.
std::map<std::string, std::string> read_section_titles() {
  std::map<std::string, std::string> titles;
  const auto text = report::read_file(grader::installation().course / "lessons/sections.txt");
  for (const std::string& line : report::split_lines(text.value_or(""))) {
    if (const std::size_t space = line.find(' '); space != std::string::npos) {
      titles[line.substr(0, space)] = report::printable(line.substr(space + 1));
    }
  }
  return titles;
}

struct CourseSection {
  std::string title;
  std::vector<grader::Lesson> lessons;
};

std::vector<CourseSection> by_section(const std::vector<grader::Lesson>& lessons) {
  const auto titles = read_section_titles();
  std::vector<CourseSection> sections;
  for (const grader::Lesson& lesson : lessons) {
    const auto next = titles.upper_bound(lesson.number());
    const std::string title = next == titles.begin() ? "Lessons" : std::prev(next)->second;
    if (sections.empty() || sections.back().title != title) sections.push_back({title});
    sections.back().lessons.push_back(lesson);
  }
  return sections;
}

}  // namespace

std::string progress_line(const Progress& progress, const std::vector<grader::Lesson>& lessons) {
  std::string bar;
  for (const grader::Lesson& lesson : lessons) bar += progress.is_solved(lesson) ? '#' : '.';
  return fmt::format("Progress: [{}] {} of {} lessons solved", bar, std::ranges::count(bar, '#'),
                     lessons.size());
}

int list() {
  using report::Terminal;
  constexpr std::size_t kNameWidth = 24;
  constexpr std::size_t kTitleColumn = 9 + kNameWidth;
  const auto terminal = Terminal::for_standard_output();
  const auto lessons = grader::load_lessons(grader::installation().course);
  const Progress progress = Progress::of_course();
  const grader::Lesson* current = progress.first_unsolved(lessons);
  const auto is_solved = [&](const grader::Lesson& lesson) { return progress.is_solved(lesson); };

  for (const CourseSection& section : by_section(lessons)) {
    fmt::print("{} ({} of {})\n", terminal.paint(Terminal::kBold, section.title),
               std::ranges::count_if(section.lessons, is_solved), section.lessons.size());
    for (const grader::Lesson& lesson : section.lessons) {
      std::string mark = is_solved(lesson) ? terminal.paint(Terminal::kGreen, "done") : "    ";
      if (current != nullptr && current->name == lesson.name) {
        mark = terminal.paint(Terminal::kYellow, "next");
      }
      const std::string label =
          fmt::format("  {}  {:<{}} ", mark, report::printable(lesson.name), kNameWidth);
      print_beside(label, kTitleColumn, lesson.title);
    }
    fmt::print("\n");
  }
  fmt::print("{}\n", progress_line(progress, lessons));
  return kPassed;
}

}  // namespace clinic::cli
