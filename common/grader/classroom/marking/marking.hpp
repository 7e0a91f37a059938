// From a roster to a gradebook: what is left to grade, and the marks that the verdicts so far give.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/gradebook.hpp"
#include "grader/classroom/marking/marks.hpp"
#include "grader/classroom/marking/results.hpp"

namespace clinic::classroom {

// Why the machine could not grade a paper, by its key. They are not stored, so a rerun tries again.
using Failures = std::map<std::string, std::string>;

// It refers to its three arguments, and the papers that it returns refer to the scheme's lessons.
class Marking {
 public:
  // Throws std::invalid_argument unless each student in `by_hand` is exactly one of the roster's.
  Marking(const Scheme& scheme, const Roster& roster, const Results& results);

  // Those with no verdict yet, lesson by lesson, each once. An untouched starter needs none.
  [[nodiscard]] std::vector<Paper> ungraded() const;
  // A paper with no verdict is not graded.
  [[nodiscard]] Gradebook gradebook(const Failures& failures) const;
  // By the student's and the lesson's places. Nothing if there is no verdict.
  [[nodiscard]] std::optional<Work> work(std::size_t student, std::size_t lesson) const;

 private:
  [[nodiscard]] std::optional<Paper> paper_of(std::size_t student, std::size_t lesson) const;
  [[nodiscard]] bool is_untouched(const Paper& paper, std::size_t lesson) const;
  [[nodiscard]] Mark mark(std::size_t student, std::size_t lesson, const Failures& failures) const;

  const Scheme* scheme_;
  const Roster* roster_;
  const Results* results_;
  std::vector<std::string> starters_;
  std::vector<Stakes> stakes_;
  std::map<std::pair<std::size_t, std::string>, double> by_hand_;  // By student and lesson name.
};

}  // namespace clinic::classroom
