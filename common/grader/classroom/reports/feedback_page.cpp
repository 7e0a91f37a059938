#include "grader/classroom/reports/feedback_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <utility>

#include "grader/classroom/reports/page_parts.hpp"
#include "grader/classroom/reports/wording.hpp"
#include "grader/installation.hpp"
#include "report/html.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

report::Terminal terminal_for(const Work& work, bool colour) {
  return report::Terminal(colour, grader::installation().course)
      .quoting_only({{"kernel.cu", work.source}});
}

// A line of a coloured report, whose only escape sequences are the terminal's own "ESC[STYLEm".
std::string painted_markup(std::string_view line, std::string (*markup_of)(std::string_view)) {
  std::string markup;
  for (std::size_t at = 0; (at = line.find('\x1b')) != std::string_view::npos;) {
    const std::size_t end = line.find('m', at);
    const std::string_view style = line.substr(at + 2, end - at - 2);
    markup += markup_of(line.substr(0, at));
    markup += style == "0" ? "</b>" : fmt::format("<b data-style=\"{}\">", style);
    line.remove_prefix(end + 1);
  }
  return markup + markup_of(line);
}

// The terminal's report, a box for each finding. Sentences flow; source and pictures keep their
// shape.
std::string evidence_markup(const Work& work) {
  std::string markup;
  std::string box;
  std::string rows;
  for (const std::string& line :
       report::split_lines(terminal_for(work, true).unwrapped().evidence(work.verdict))) {
    const std::size_t first = line.starts_with('\x1b') ? line.find('m') + 1 : 0;
    if (!line.empty() && std::isalpha(static_cast<unsigned char>(line[first])) == 0) {
      rows += painted_markup(line, report::as_text) + '\n';
      continue;
    }
    if (!rows.empty()) box += fmt::format("<pre>{}</pre>\n", std::exchange(rows, ""));
    if (line.empty()) {
      markup += fmt::format("<div class=\"evidence\">{}</div>\n", std::exchange(box, ""));
    } else {
      box += fmt::format("<p>{}</p>\n", painted_markup(line, report::as_prose));
    }
  }
  return markup;
}

std::string stages_markup(const report::Verdict& verdict) {
  std::string stages;
  std::string details;
  std::vector<std::string_view> skipped;
  for (const report::StageResult& stage : verdict.stages) {
    const std::string_view name = report::name(stage.stage);
    if (stage.status == report::Status::skipped) {
      skipped.push_back(name);
    } else if (stage.status == report::Status::passed) {
      stages += fmt::format("<li class=\"pass\">✓ {}", name);
    } else {
      stages += fmt::format("<li class=\"fail\">✗ {}", name);
      if (stage.detail.empty()) continue;
      details += fmt::format("<p><code>{}</code>: {}</p>\n", name, report::as_prose(stage.detail));
    }
  }
  if (!skipped.empty()) {
    stages += fmt::format("<li class=\"none\">skipped: {}", fmt::join(skipped, ", "));
  }
  return fmt::format("<ol class=\"stages\" aria-label=\"Stages\">{}</ol>\n{}", stages, details);
}

std::string source_markup(const Work& work, std::string_view origin) {
  std::string rows;
  std::size_t number = 0;
  for (const std::string& line : report::split_lines(work.source)) {
    rows += fmt::format("{:>4}  {}\n", ++number, report::as_text(line));
  }
  return fmt::format("<details><summary>Your file {}</summary><pre>{}</pre></details>\n",
                     isolated(origin), rows);
}

std::string mark_points(const Mark& mark, const MarkedLesson& lesson) {
  return fmt::format("{} / {}", mark.state == State::not_graded ? "?" : decimal(mark.score),
                     decimal(lesson.max_score));
}

std::string outcome_markup(const Mark& mark, const MarkedLesson& lesson) {
  const Look look = look_of(mark, lesson);
  return fmt::format("<span class=\"{}\">{}&nbsp;{}</span>", look.style, look.sign,
                     report::as_prose(outcome(mark, lesson)));
}

std::string lesson_section(const Student& student, const MarkedLesson& lesson, const Mark& mark,
                           const std::optional<Work>& work) {
  std::string body;
  if (!mark.reason.empty())
    body += fmt::format("<p class=\"notice\">{}</p>\n", report::as_prose(mark.reason));
  if (work) {
    body += stages_markup(work->verdict) + evidence_markup(*work);
    if (!mark.findings.empty()) {
      body += fmt::format("<p>To learn more: <code>./clinic explain {}</code></p>\n",
                          report::name(mark.findings.front()));
    }
    const auto file = student.files.find(lesson.name);
    body += source_markup(*work, file == student.files.end() ? "" : file->second.origin);
  }
  if (body.empty()) return "";
  return fmt::format(
      "<section id=\"{0}\"><h2>{0} <small>{1}</small></h2>\n<p>{2} · {3}</p>\n{4}</section>\n",
      report::as_text(lesson.name), report::as_prose(lesson.title), outcome_markup(mark, lesson),
      mark_points(mark, lesson), body);
}

std::string total_markup(const Gradebook& book, std::size_t student) {
  const auto score = book.score(student);
  return fmt::format("<p class=\"total\"><b>{}</b> of {} points{}</p>\n{}",
                     decimal(book.points_so_far(student)), decimal(book.max_score()),
                     score ? "" : " so far",
                     score ? ""
                           : "<p class=\"notice\">This total is not final. A lesson marked ? has "
                             "not been graded, and does not count as a zero.</p>\n");
}

std::string own_unplaced_files(const Roster& roster, std::size_t student) {
  std::string items;
  for (const Unplaced& file : roster.unplaced) {
    if (file.student != student) continue;
    items += fmt::format("<li><code>{}</code>: {}</li>\n", isolated(file.origin),
                         report::as_prose(file.reason));
  }
  if (items.empty()) return "";
  return fmt::format(
      "<div class=\"notice\"><p>These files were not taken for any lesson. If one "
      "holds your work, tell your instructor.</p>\n<ul>{}</ul></div>\n",
      items);
}

}  // namespace

std::string plain_report(const Work& work) {
  return terminal_for(work, false).render(work.verdict);
}

std::string feedback_page(const Gradebook& book, std::size_t student, const WorkLoader& load) {
  const Student& who = book.roster.students.at(student);
  std::string rows;
  std::string sections;
  for (std::size_t i = 0; i < book.lessons.size(); ++i) {
    const MarkedLesson& lesson = book.lessons[i];
    const Mark& mark = book.marks.at(student).at(i);
    const std::string section = lesson_section(who, lesson, mark, load(student, i));
    const std::string name = report::as_text(lesson.name);
    rows += fmt::format("<tr><th scope=\"row\">{}<td>{}<td class=\"number\">{}\n",
                        section.empty() ? name : fmt::format("<a href=\"#{0}\">{0}</a>", name),
                        outcome_markup(mark, lesson), mark_points(mark, lesson));
    sections += section;
  }
  return whole_page(
      fmt::format("{}: {}", book.assignment, who.name), "feedback",
      fmt::format("<h1>{}</h1>\n<p><small>{}{}</small></p>\n{}{}<table><thead><tr><th>Lesson"
                  "<th>Result<th class=\"number\">Points</thead>\n{}</table>\n{}",
                  isolated(who.name), isolated(book.assignment),
                  who.late ? " · handed in late" : "", total_markup(book, student),
                  own_unplaced_files(book.roster, student), rows, sections));
}

}  // namespace clinic::classroom
