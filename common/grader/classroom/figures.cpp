#include "grader/classroom/figures.hpp"

#include <fmt/format.h>

#include <array>

namespace clinic::classroom {

std::string decimal(double value, int places) {
  std::string text = fmt::format("{:#.{}f}", value, places);
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

std::string_view spelling(State state) {
  constexpr std::array<std::string_view, 4> kNames{"graded", "untouched", "missing", "not_graded"};
  return kNames.at(static_cast<std::size_t>(state));
}

double points_so_far(const std::vector<Mark>& marks) {
  double total = 0;
  for (const Mark& mark : marks) total += mark.state == State::not_graded ? 0 : mark.score;
  return total;
}

}  // namespace clinic::classroom
