#include "grader/classroom/gradescope/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "grader/classroom/reports/feedback_page.hpp"
#include "grader/classroom/reports/wording.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

constexpr std::size_t kMostUnplacedShown = 20;

// Gradescope does not break long lines.
std::string gradescope_paragraph(const std::string& text) {
  constexpr std::size_t kColumns = 80;
  return fmt::format("{}\n", fmt::join(report::wrap(report::printable(text), kColumns), "\n"));
}

std::string gradescope_remark(const Mark& mark, const MarkedLesson& lesson) {
  switch (mark.state) {
    case State::missing:
      return fmt::format("No file was handed in for this lesson. It is lessons/{}/kernel.cu.",
                         lesson.name);
    case State::untouched:
      return "This file is the starter, unchanged, so it earns nothing.";
    case State::not_graded:
      return fmt::format("Not graded: {}.", mark.reason);
    case State::graded:
      break;
  }
  return mark.reason.empty() ? "" : fmt::format("About the score: {}.", mark.reason);
}

nlohmann::json gradescope_test(const Gradebook& book, std::size_t place, const WorkLoader& load) {
  const MarkedLesson& lesson = book.lessons[place];
  const Mark& mark = book.marks.at(0)[place];
  std::vector<std::string> parts;
  if (const std::string remark = gradescope_remark(mark, lesson); !remark.empty()) {
    parts.push_back(gradescope_paragraph(remark));
  }
  if (const auto work = load(0, place)) parts.push_back(plain_report(*work));

  nlohmann::json test{{"number", lesson.number()},
                      {"name", lesson.title},
                      {"output", fmt::format("{}", fmt::join(parts, "\n"))},
                      {"output_format", "text"}};
  if (mark.state == State::not_graded) {
    test["name"] = lesson.title + " (not graded)";
    return test;
  }
  test["score"] = mark.score;
  test["max_score"] = lesson.max_score;
  test["status"] = mark.score == lesson.max_score ? "passed" : "failed";
  return test;
}

std::string gradescope_unplaced(const std::vector<Unplaced>& files) {
  if (files.empty()) return "";
  std::string text = "These files were not taken for any lesson:\n";
  for (std::size_t i = 0; i < std::min(files.size(), kMostUnplacedShown); ++i) {
    text += gradescope_paragraph(fmt::format("- {}: {}", files[i].origin, files[i].reason));
  }
  if (files.size() > kMostUnplacedShown) {
    text += fmt::format("- and {} more\n", files.size() - kMostUnplacedShown);
  }
  return text + "Run `./clinic submit` and upload the zip that it makes.\n";
}

}  // namespace

std::string gradescope_results(const Gradebook& book, const WorkLoader& load,
                               const std::string& visibility) {
  nlohmann::json tests = nlohmann::json::array();
  std::string owed;
  for (std::size_t place = 0; place < book.lessons.size(); ++place) {
    tests.push_back(gradescope_test(book, place, load));
    tests.back()["visibility"] = visibility;
    const Mark& mark = book.marks.at(0)[place];
    if (mark.state != State::not_graded) continue;
    const MarkedLesson& lesson = book.lessons[place];
    owed += gradescope_paragraph(
        fmt::format("- {}, worth {}: {}", lesson.name, decimal(lesson.max_score), mark.reason));
  }

  std::string notice = gradescope_unplaced(book.roster.unplaced);
  if (!owed.empty()) {
    notice +=
        "Some of your work was not graded. That is not a zero: the total is incomplete.\n"
        "Submit again, and tell your instructor if this stays.\n";
    tests.push_back({{"name", "Needs review: the total is incomplete"},
                     {"status", "failed"},
                     {"output", "The total leaves out what was not graded:\n" + owed},
                     {"output_format", "text"},
                     {"visibility", "hidden"}});
  }
  const nlohmann::json results{{"score", std::stod(decimal(book.points_so_far(0)))},
                               {"output", notice},
                               {"output_format", "text"},  // The default is a kind of HTML.
                               {"tests", tests}};
  return results.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + '\n';
}

}  // namespace clinic::classroom
