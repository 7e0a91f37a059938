#include "grader/classroom/reports/wording.hpp"

#include <fmt/format.h>

#include <array>

#include "report/text.hpp"

namespace clinic::classroom {

std::string decimal(double value) {
  std::string text = fmt::format("{:.2f}", value);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string_view spelling(State state) {
  constexpr std::array<std::string_view, 4> kNames{"graded", "untouched", "missing", "not_graded"};
  return kNames.at(static_cast<std::size_t>(state));
}

bool is_pass(const Mark& mark, const MarkedLesson& lesson) {
  return mark.state == State::graded && !mark.failed_stage &&
         decimal(mark.score) == decimal(lesson.max_score);
}

std::string outcome(const Mark& mark, const MarkedLesson& lesson) {
  if (mark.state == State::untouched) return "unchanged starter";
  if (mark.state == State::missing) return "not handed in";
  if (mark.state == State::not_graded) return "not graded";
  if (mark.failed_stage) return fmt::format("stops at `{}`", report::name(*mark.failed_stage));
  return is_pass(mark, lesson) ? "passed" : "not passed";
}

std::string name_and_id(const Student& student) {
  return report::printable(student.id.empty() ? student.name
                                              : fmt::format("{} ({})", student.name, student.id));
}

}  // namespace clinic::classroom
