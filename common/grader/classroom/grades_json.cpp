#include "grader/classroom/grades_json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <nlohmann/json.hpp>

#include "grader/classroom/figures.hpp"

// The layout is our own, so that a mark is one line of a diff and a score has only its own digits.
namespace clinic::classroom {
namespace {

std::string json_string(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string json_string_or_null(std::string_view text) {
  return text.empty() ? "null" : json_string(text);
}

// One item a line, for a field that is indented by `depth`.
template <typename Item>
std::string json_list(std::size_t count, int depth, const Item& item) {
  if (count == 0) return "[]";
  std::string text = "[";
  for (std::size_t i = 0; i < count; ++i) {
    text += fmt::format("{}\n{:{}}{}", i == 0 ? "" : ",", "", depth + 2, item(i));
  }
  text += fmt::format("\n{:{}}]", "", depth);
  return text;
}

std::string mark_json(const Student& student, const MarkedLesson& lesson, const Mark& mark) {
  std::vector<std::string> findings;
  findings.reserve(mark.findings.size());
  for (const report::Kind kind : mark.findings) findings.push_back(json_string(report::name(kind)));
  const auto file = student.files.find(lesson.name);
  return fmt::format(
      R"({{"name": {}, "state": "{}", "score": {}, "max_score": {}, "failed_stage": {}, )"
      R"("findings": [{}], "reason": {}, "file": {}}})",
      json_string(lesson.name), spelling(mark.state),
      mark.state == State::not_graded ? "null" : decimal(mark.score), decimal(lesson.max_score),
      mark.failed_stage ? json_string(report::name(*mark.failed_stage)) : "null",
      fmt::join(findings, ", "), json_string_or_null(mark.reason),
      file == student.files.end() ? "null" : json_string(file->second.origin));
}

std::string student_json(const Gradebook& book, std::size_t place) {
  const Student& student = book.roster.students[place];
  const std::vector<Mark>& marks = book.marks.at(place);
  const auto score = book.score(place);
  return fmt::format(R"({{"name": {}, "id": {}, "late": {}, "score": {}, "points_so_far": {}, )"
                     R"("max_score": {}, "lessons": {}}})",
                     json_string(student.name), json_string_or_null(student.id), student.late,
                     score ? decimal(*score) : "null", decimal(points_so_far(marks)),
                     decimal(book.max_score()), json_list(marks.size(), 4, [&](std::size_t i) {
                       return mark_json(student, book.lessons.at(i), marks[i]);
                     }));
}

std::string unplaced_json(const Roster& roster, const Unplaced& file) {
  const Student* student = file.student ? &roster.students.at(*file.student) : nullptr;
  return fmt::format(R"({{"file": {}, "reason": {}, "student": {}, "id": {}}})",
                     json_string(file.origin), json_string(file.reason),
                     student != nullptr ? json_string(student->name) : "null",
                     student != nullptr ? json_string_or_null(student->id) : "null");
}

}  // namespace

std::string grades_json(const Gradebook& book) {
  constexpr std::array kPlatforms{"folders", "canvas", "moodle"};
  const Roster& roster = book.roster;
  const auto lesson = [&](std::size_t i) {
    return fmt::format(R"({{"name": {}, "title": {}, "max_score": {}}})",
                       json_string(book.lessons[i].name), json_string(book.lessons[i].title),
                       decimal(book.lessons[i].max_score));
  };
  const auto student = [&](std::size_t i) { return student_json(book, i); };
  const auto unplaced = [&](std::size_t i) { return unplaced_json(roster, roster.unplaced[i]); };
  return fmt::format(R"({{
  "version": 1,
  "assignment": {},
  "platform": "{}",
  "seed": "{}",
  "max_score": {},
  "lessons": {},
  "students": {},
  "unplaced": {}
}}
)",
                     json_string(book.assignment),
                     kPlatforms.at(static_cast<std::size_t>(roster.platform)), book.seed,
                     decimal(book.max_score()), json_list(book.lessons.size(), 2, lesson),
                     json_list(roster.students.size(), 2, student),
                     json_list(roster.unplaced.size(), 2, unplaced));
}

}  // namespace clinic::classroom
