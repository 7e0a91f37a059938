#include "grader/classroom/reports/grades_json.hpp"

#include <array>
#include <nlohmann/json.hpp>

#include "grader/classroom/reports/wording.hpp"

namespace clinic::classroom {
namespace {

using GradesJson = nlohmann::ordered_json;

// The number that the other reports show.
GradesJson json_score(std::optional<double> score) {
  return score ? GradesJson::parse(decimal(*score)) : GradesJson();
}

GradesJson json_text_or_null(std::string_view text) {
  return text.empty() ? GradesJson() : GradesJson(text);
}

GradesJson mark_json(const Student& student, const MarkedLesson& lesson, const Mark& mark) {
  GradesJson findings = GradesJson::array();
  for (const report::Kind kind : mark.findings) findings.push_back(report::name(kind));
  const auto file = student.files.find(lesson.name);
  return {{"name", lesson.name},
          {"state", spelling(mark.state)},
          {"score", mark.state == State::not_graded ? GradesJson() : json_score(mark.score)},
          {"max_score", json_score(lesson.max_score)},
          {"failed_stage",
           json_text_or_null(mark.failed_stage ? report::name(*mark.failed_stage) : "")},
          {"findings", std::move(findings)},
          {"reason", json_text_or_null(mark.reason)},
          {"file", file == student.files.end() ? GradesJson() : GradesJson(file->second.origin)}};
}

GradesJson student_json(const Gradebook& book, std::size_t place) {
  const Student& student = book.roster.students.at(place);
  GradesJson lessons = GradesJson::array();
  for (std::size_t i = 0; i < book.lessons.size(); ++i) {
    lessons.push_back(mark_json(student, book.lessons[i], book.marks[place].at(i)));
  }
  return {{"name", student.name},
          {"id", json_text_or_null(student.id)},
          {"late", student.late},
          {"score", json_score(book.score(place))},
          {"points_so_far", json_score(book.points_so_far(place))},
          {"max_score", json_score(book.max_score())},
          {"lessons", std::move(lessons)}};
}

}  // namespace

std::string grades_json(const Gradebook& book) {
  constexpr std::array kPlatforms{"folders", "canvas", "moodle"};
  GradesJson grades{{"version", 1},
                    {"assignment", book.assignment},
                    {"platform", kPlatforms.at(static_cast<std::size_t>(book.roster.platform))},
                    {"seed", std::to_string(book.seed)},
                    {"max_score", json_score(book.max_score())},
                    {"lessons", GradesJson::array()},
                    {"students", GradesJson::array()},
                    {"unplaced", GradesJson::array()}};
  for (const MarkedLesson& lesson : book.lessons) {
    grades["lessons"].push_back({{"name", lesson.name},
                                 {"title", lesson.title},
                                 {"max_score", json_score(lesson.max_score)}});
  }
  for (std::size_t student = 0; student < book.marks.size(); ++student) {
    grades["students"].push_back(student_json(book, student));
  }
  for (const Unplaced& file : book.roster.unplaced) {
    const Student owner = file.student ? book.roster.students.at(*file.student) : Student();
    grades["unplaced"].push_back({{"file", file.origin},
                                  {"reason", file.reason},
                                  {"student", json_text_or_null(owner.name)},
                                  {"id", json_text_or_null(owner.id)}});
  }
  return grades.dump(2, ' ', false, GradesJson::error_handler_t::replace) + '\n';
}

}  // namespace clinic::classroom
