#include "cli/grade_summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <set>

#include "grader/classroom/reports/wording.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr std::size_t kMostSummaryItems = 12;

std::string summary_paragraph(std::string_view text, std::string_view first = "",
                              std::string_view later = "") {
  std::string lines;
  for (const std::string& line :
       report::wrap(report::printable(text), report::Terminal::kColumns - later.size())) {
    lines += fmt::format("{}{}\n", lines.empty() ? first : later, line);
  }
  return lines;
}

std::string summary_list(std::string_view heading, const std::vector<std::string>& items,
                         std::size_t most = kMostSummaryItems) {
  if (items.empty()) return "";
  std::string text = '\n' + summary_paragraph(fmt::format("{}:", heading));
  for (std::size_t i = 0; i < std::min(items.size(), most); ++i) {
    text += summary_paragraph(items[i], "  - ", "    ");
  }
  if (items.size() > most) text += fmt::format("  and {} more\n", items.size() - most);
  return text;
}

std::string class_totals(const classroom::Gradebook& book) {
  std::string text = fmt::format("{}: {}, {}.", book.assignment,
                                 report::quantity(book.marks.size(), "student", "students"),
                                 report::quantity(book.lessons.size(), "lesson", "lessons"));
  if (const auto mean = book.mean()) {
    text += fmt::format(" The mean is {:.1f} of {}.", *mean, classroom::decimal(book.max_score()));
  }
  if (const std::size_t open = book.marks.size() - book.scores().size(); open > 0) {
    text +=
        fmt::format(" {} no total yet.", report::quantity(open, "student has", "students have"));
  }
  return summary_paragraph(text);
}

std::string written_files(const std::filesystem::path& folder) {
  constexpr std::array<std::pair<const char*, const char*>, 7> kFiles{
      {{"index.html", "the class at a glance; start here"},
       {"feedback/", "a page for each student"},
       {"canvas.csv", "to import into Canvas"},
       {"moodle.csv", "to upload to Moodle"},
       {"grades.csv", "for a spreadsheet"},
       {"grades.json", "for scripts"},
       {"junit.xml", "for CI"}}};
  std::string text = fmt::format("\nIn {}:\n", report::printable(folder.string()));
  for (const auto& [name, use] : kFiles) {
    if (std::filesystem::exists(folder / name)) text += fmt::format("  {:<13}{}\n", name, use);
  }
  return text;
}

std::vector<std::string> marks_not_given(const classroom::Gradebook& book) {
  std::vector<std::string> items;
  for (std::size_t student = 0; student < book.marks.size(); ++student) {
    for (std::size_t lesson = 0; lesson < book.lessons.size(); ++lesson) {
      const classroom::Mark& mark = book.marks[student][lesson];
      if (mark.state != classroom::State::not_graded) continue;
      items.push_back(fmt::format("{}, {}: {}", book.roster.students[student].name,
                                  book.lessons[lesson].name, mark.reason));
    }
  }
  return items;
}

}  // namespace

std::string class_summary(const classroom::Gradebook& book, const classroom::Failures& failures,
                          const std::vector<std::string>& remarks,
                          const std::filesystem::path& folder) {
  std::vector<std::string> unplaced;
  for (const classroom::Unplaced& file : book.roster.unplaced) {
    unplaced.push_back(fmt::format("{}: {}", file.origin, file.reason));
  }
  std::set<std::string> causes;
  for (const auto& [key, why] : failures) {
    causes.insert(fmt::format("{}", fmt::join(report::split_lines(why), "; ")));
  }
  const std::vector<std::string> open = marks_not_given(book);
  std::string text = '\n' + class_totals(book) + written_files(folder) +
                     summary_list("Files that could not be placed", unplaced) +
                     summary_list("Not graded", open) +
                     summary_list("Failures of the machine, which the same command tries again",
                                  {causes.begin(), causes.end()}) +
                     summary_list("Also", remarks, remarks.size());
  if (!open.empty()) {
    text += '\n' + summary_paragraph(
                       "index.html lists all that is not graded. To settle a case, correct the "
                       "input or give a score under `by_hand` in the marks file, and run again.");
  }
  return text;
}

}  // namespace clinic::cli
