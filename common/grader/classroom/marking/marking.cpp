#include "grader/classroom/marking/marking.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <regex>
#include <set>
#include <stdexcept>

#include "grader/starter.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

std::size_t student_called(const Roster& roster, const std::string& who) {
  std::vector<std::size_t> matches;
  std::vector<std::string> names;
  std::vector<std::string> ids;
  for (std::size_t place = 0; place < roster.students.size(); ++place) {
    const Student& student = roster.students[place];
    names.push_back(student.name);
    if (student.name != who && (who.empty() || student.id != who)) continue;
    matches.push_back(place);
    ids.push_back(student.id);
  }
  if (matches.size() == 1) return matches.front();
  throw std::invalid_argument(
      matches.empty()
          ? fmt::format("by_hand: no student has the name or id `{}`; {}", who,
                        report::did_you_mean(who, names).value_or("grades.csv lists them"))
          : fmt::format("by_hand: several students are called `{}`; give one of the ids {}", who,
                        fmt::join(ids, ", ")));
}

// Its first line, without the folders of the paths in it.
std::string for_students(const std::string& failure) {
  constexpr std::size_t kLongest = 400;
  return std::regex_replace(failure.substr(0, std::min(failure.find('\n'), kLongest)),
                            std::regex("/[^:]*/"), "");
}

std::uint64_t input_bytes_of(const grader::Lesson& lesson, std::uint64_t seed) {
  std::uint64_t bytes = 0;
  for (const problems::Array& input : lesson.problem->inputs(lesson.size, seed)) {
    bytes += input.bytes.size();
  }
  return bytes;
}

}  // namespace

Marking::Marking(const Scheme& scheme, const Roster& roster, const Results& results)
    : scheme_(&scheme), roster_(&roster), results_(&results) {
  for (std::size_t place = 0; place < scheme.lessons.size(); ++place) {
    const grader::Lesson& lesson = scheme.lessons[place];
    starters_.push_back(grader::Starter(lesson).text());
    stakes_.push_back({scheme.weights.at(place), scheme.credit, lesson.starter_stage,
                       input_bytes_of(lesson, results.seed())});
  }
  for (const auto& [who, scores] : scheme.by_hand) {
    const std::size_t student = student_called(roster, who);
    for (const auto& [lesson, score] : scores) {
      if (by_hand_.emplace(std::pair(student, lesson), score).second) continue;
      throw std::invalid_argument(fmt::format("by_hand: `{}` has two scores for {}", who, lesson));
    }
  }
}

std::optional<Paper> Marking::paper_of(std::size_t student, std::size_t lesson) const {
  const auto& files = roster_->students.at(student).files;
  const auto file = files.find(scheme_->lessons.at(lesson).name);
  if (file == files.end()) return std::nullopt;
  return Paper{&scheme_->lessons[lesson], file->second.digest};
}

bool Marking::is_untouched(const Paper& paper, std::size_t lesson) const {
  return results_->text(paper) == starters_[lesson];
}

std::vector<Paper> Marking::ungraded() const {
  std::vector<Paper> papers;
  for (std::size_t lesson = 0; lesson < scheme_->lessons.size(); ++lesson) {
    std::set<std::string> seen;
    for (std::size_t student = 0; student < roster_->students.size(); ++student) {
      const auto paper = paper_of(student, lesson);
      if (!paper || !seen.insert(paper->digest).second) continue;
      if (!is_untouched(*paper, lesson) && !results_->has(*paper)) papers.push_back(*paper);
    }
  }
  return papers;
}

Mark Marking::mark(std::size_t student, std::size_t lesson, const Failures& failures) const {
  const auto paper = paper_of(student, lesson);
  if (!paper || is_untouched(*paper, lesson)) {
    // A starter that was handed in is doubted only for a file that could solve its lesson.
    const auto doubt = std::ranges::find_if(roster_->unplaced, [&](const Unplaced& file) {
      return file.student == student && (!paper || file.may_solve.contains(paper->lesson->name));
    });
    if (doubt == roster_->unplaced.end())
      return {.state = paper ? State::untouched : State::missing};
    return {.state = State::not_graded,
            .reason = fmt::format("{}, but the work may be in {}, which could not be placed",
                                  paper ? "this lesson's file is the unchanged starter"
                                        : "no file was found for this lesson",
                                  doubt->origin)};
  }
  if (const auto verdict = results_->load(*paper)) return mark_verdict(*verdict, stakes_[lesson]);
  const auto failure = failures.find(results_->key(*paper));
  return {.state = State::not_graded,
          .reason = failure == failures.end()
                        ? "the grading ended before it reached this file"
                        : "the grading machine failed: " + for_students(failure->second)};
}

Gradebook Marking::gradebook(const Failures& failures) const {
  Gradebook book{.assignment = scheme_->assignment, .seed = results_->seed(), .roster = *roster_};
  book.marks.resize(roster_->students.size());
  for (std::size_t place = 0; place < scheme_->lessons.size(); ++place) {
    const grader::Lesson& lesson = scheme_->lessons[place];
    book.lessons.push_back({lesson.name, lesson.title, scheme_->weights[place]});
    for (std::size_t student = 0; student < book.marks.size(); ++student) {
      Mark& given = book.marks[student].emplace_back(mark(student, place, failures));
      if (const auto score = by_hand_.find({student, lesson.name}); score != by_hand_.end()) {
        given.state = State::graded;
        given.score = score->second;
        given.reason = "the instructor set this score by hand";
      }
    }
  }
  return book;
}

std::optional<Work> Marking::work(std::size_t student, std::size_t lesson) const {
  const auto paper = paper_of(student, lesson);
  auto verdict = paper ? results_->load(*paper) : std::nullopt;
  if (!verdict) return std::nullopt;
  return Work{results_->text(*paper), std::move(*verdict)};
}

}  // namespace clinic::classroom
