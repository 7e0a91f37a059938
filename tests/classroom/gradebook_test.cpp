#include "grader/classroom/gradebook.hpp"

#include <doctest/doctest.h>

TEST_CASE("a total leaves nothing out: with a lesson not graded, there is none") {
  using clinic::classroom::State;
  const clinic::classroom::Gradebook book{.lessons = {{.max_score = 10}, {.max_score = 5}},
                                          .marks = {{{State::graded, 7.5}, {State::missing}},
                                                    {{State::graded, 10}, {State::not_graded}}}};
  CHECK(book.max_score() == 15);
  CHECK(book.score(0) == 7.5);
  CHECK_FALSE(book.score(1));
}
