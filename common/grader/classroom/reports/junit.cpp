#include "grader/classroom/reports/junit.hpp"

#include <fmt/format.h>

#include <map>

#include "grader/classroom/reports/wording.hpp"
#include "report/html.hpp"

namespace clinic::classroom {
namespace {

// Tests, and how many there are of each result.
class JunitGroup {
 public:
  // `result` is "failure", "error" or "skipped", or empty for a pass.
  void add(std::string_view suite, std::string_view name, std::string_view result,
           std::string_view message) {
    ++counts_[result];
    body_ += fmt::format(R"(    <testcase classname="{}" name="{}")", report::as_text(suite),
                         report::as_text(name));
    body_ += result.empty() ? "/>\n"
                            : fmt::format("><{} message=\"{}\"/></testcase>\n", result,
                                          report::as_text(message));
  }

  void add(std::string_view name, JunitGroup suite) {
    for (const auto& [result, count] : suite.counts_) counts_[result] += count;
    body_ += fmt::format("  {}  </testsuite>\n", suite.opened("testsuite", name));
  }

  // The element, but for its closing tag.
  std::string opened(std::string_view tag, std::string_view name) {
    const std::size_t failures = counts_["failure"];
    const std::size_t errors = counts_["error"];
    const std::size_t skipped = counts_["skipped"];
    return fmt::format(
        "<{} name=\"{}\" tests=\"{}\" failures=\"{}\" errors=\"{}\" skipped=\"{}\">\n{}", tag,
        report::as_text(name), counts_[""] + failures + errors + skipped, failures, errors, skipped,
        body_);
  }

 private:
  std::map<std::string_view, std::size_t> counts_;
  std::string body_;
};

// "stops at `sync`; shared-race; 4 of 10 points"
std::string junit_message(const Mark& mark, const MarkedLesson& lesson) {
  std::string text = outcome(mark, lesson);
  for (const report::Kind kind : mark.findings) text += fmt::format("; {}", report::name(kind));
  if (!mark.reason.empty()) text += "; " + mark.reason;
  if (mark.state == State::not_graded) return text;
  return fmt::format("{}; {} of {} points", text, decimal(mark.score), decimal(lesson.max_score));
}

}  // namespace

std::string junit_xml(const Gradebook& book) {
  JunitGroup all;
  for (std::size_t student = 0; student < book.marks.size(); ++student) {
    const std::string name = name_and_id(book.roster.students.at(student));
    JunitGroup suite;
    for (std::size_t i = 0; i < book.lessons.size(); ++i) {
      const Mark& mark = book.marks[student].at(i);
      const char* fault = mark.state == State::not_graded ? "error" : "failure";
      suite.add(name, book.lessons[i].name, is_pass(mark, book.lessons[i]) ? "" : fault,
                junit_message(mark, book.lessons[i]));
    }
    all.add(name, std::move(suite));
  }
  if (!book.roster.unplaced.empty()) {
    constexpr std::string_view kName = "files that were not placed";
    JunitGroup suite;
    for (const Unplaced& file : book.roster.unplaced) {
      suite.add(kName, file.origin, "skipped", file.reason);
    }
    all.add(kName, std::move(suite));
  }
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}</testsuites>\n",
                     all.opened("testsuites", book.assignment));
}

}  // namespace clinic::classroom
