#include "grader/classroom/reports/grade_tables.hpp"

#include <fmt/format.h>

#include "grader/classroom/reports/wording.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

// An apostrophe keeps a spreadsheet from running the text as a formula.
std::string text_cell(std::string_view text) {
  const std::string shown = report::printable(text);
  if (shown.empty()) return "";
  const bool formula = shown.find_first_of("=+-@") == shown.find_first_not_of(' ');
  std::string cell = formula ? "\"'" : "\"";
  for (const char c : shown) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string total_cell(const Gradebook& book, std::size_t student) {
  const auto score = book.score(student);
  return score ? decimal(*score) : "";
}

}  // namespace

std::string lessons_csv(const Gradebook& book) {
  std::string text = fmt::format("{}Student,ID,Late,Score,Out of", report::kByteOrderMark);
  for (const MarkedLesson& lesson : book.lessons) text += ',' + text_cell(lesson.name);
  text += "\r\n";
  for (std::size_t i = 0; i < book.marks.size(); ++i) {
    const Student& student = book.roster.students.at(i);
    text += fmt::format("{},{},{},{},{}", text_cell(student.name), text_cell(student.id),
                        student.late ? "late" : "", total_cell(book, i), decimal(book.max_score()));
    for (const Mark& mark : book.marks[i]) {
      text += mark.state == State::not_graded ? "," : ',' + decimal(mark.score);
    }
    text += "\r\n";
  }
  return text;
}

std::string canvas_csv(const Gradebook& book) {
  constexpr std::string_view kPointsRow = "Points Possible";
  std::string text = fmt::format("{}Student,ID,Section,{}\r\n{},,,{}\r\n", report::kByteOrderMark,
                                 text_cell(book.assignment), kPointsRow, decimal(book.max_score()));
  for (std::size_t i = 0; i < book.marks.size(); ++i) {
    const Student& student = book.roster.students.at(i);
    std::string name = student.name;
    // It takes any row whose name holds those words for the row of points.
    for (std::size_t at = 0; (at = name.find(kPointsRow)) != std::string::npos;) name[at] = 'p';
    text += fmt::format("{},{},,{}\r\n", text_cell(name), student.id, total_cell(book, i));
  }
  return text;
}

}  // namespace clinic::classroom
