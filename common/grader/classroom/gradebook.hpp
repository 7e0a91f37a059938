// A class's marks, as data.
#pragma once

#include <cstdint>
#include <functional>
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

  [[nodiscard]] std::string number() const { return name.substr(0, name.find('_')); }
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
  // What the student's graded lessons add up to.
  [[nodiscard]] double points_so_far(std::size_t student) const;
  // The scores of those who have one, from the lowest.
  [[nodiscard]] std::vector<double> scores() const;
  [[nodiscard]] std::optional<double> mean() const;
};

// A graded file. Findings in the student's own source name the file "kernel.cu".
struct Work {
  std::string source;
  report::Verdict verdict;
};

// By the student's and the lesson's places. Called for one at a time, so that memory stays flat.
using WorkLoader = std::function<std::optional<Work>(std::size_t student, std::size_t lesson)>;

}  // namespace clinic::classroom
