// A class's marks, as data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "grader/classroom/roster.hpp"
#include "report/verdict.hpp"

namespace clinic::classroom {

enum class State : std::uint8_t {
  graded,
  untouched,   // The starter as it was handed out. It earns nothing.
  missing,     // Nothing was handed in. It earns nothing.
  not_graded,  // It has no score: the machine failed, the simulator could not judge the file, or
               // the file may be among those that could not be placed.
};

struct Mark {
  State state = State::missing;
  double score = 0;
  std::string reason;  // Why it is not graded, or earns less than its stages suggest.
  std::optional<report::Stage> failed_stage;
  std::vector<report::Kind> findings;  // The errors' kinds, causes first, each once.
};

struct MarkedLesson {
  std::string name;
  std::string title;
  double max_score = 0;
};

struct Gradebook {
  std::string assignment;  // Its name in the platform's gradebook.
  std::uint64_t seed = 0;
  std::vector<MarkedLesson> lessons;
  Roster roster;
  std::vector<std::vector<Mark>> marks;  // By the student's place, then by the lesson's.

  [[nodiscard]] double max_score() const;
  // Nothing if one of the student's lessons is not graded.
  [[nodiscard]] std::optional<double> score(std::size_t student) const;
};

}  // namespace clinic::classroom
