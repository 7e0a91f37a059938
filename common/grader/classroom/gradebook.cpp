#include "grader/classroom/gradebook.hpp"

namespace clinic::classroom {

double Gradebook::max_score() const {
  double total = 0;
  for (const MarkedLesson& lesson : lessons) total += lesson.max_score;
  return total;
}

std::optional<double> Gradebook::score(std::size_t student) const {
  double total = 0;
  for (const Mark& mark : marks.at(student)) {
    if (mark.state == State::not_graded) return std::nullopt;
    total += mark.score;
  }
  return total;
}

}  // namespace clinic::classroom
