#include "grader/classroom/gradebook.hpp"

#include <algorithm>
#include <numeric>

namespace clinic::classroom {

double Gradebook::max_score() const {
  double total = 0;
  for (const MarkedLesson& lesson : lessons) total += lesson.max_score;
  return total;
}

std::optional<double> Gradebook::score(std::size_t student) const {
  if (std::ranges::count(marks.at(student), State::not_graded, &Mark::state) > 0)
    return std::nullopt;
  return points_so_far(student);
}

double Gradebook::points_so_far(std::size_t student) const {
  double total = 0;
  for (const Mark& mark : marks.at(student))
    total += mark.state == State::not_graded ? 0 : mark.score;
  return total;
}

std::vector<double> Gradebook::scores() const {
  std::vector<double> all;
  for (std::size_t student = 0; student < marks.size(); ++student) {
    if (const auto total = score(student)) all.push_back(*total);
  }
  std::ranges::sort(all);
  return all;
}

std::optional<double> Gradebook::mean() const {
  const std::vector<double> all = scores();
  if (all.empty()) return std::nullopt;
  return std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
}

}  // namespace clinic::classroom
