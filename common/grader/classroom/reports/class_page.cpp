#include "grader/classroom/reports/class_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <span>

#include "grader/classroom/reports/page_parts.hpp"
#include "grader/classroom/reports/wording.hpp"
#include "report/html.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

// The largest count first; equal ones stay in the keys' order.
template <typename Key>
std::vector<std::pair<Key, std::size_t>> commonest_first(const std::map<Key, std::size_t>& counts) {
  std::vector<std::pair<Key, std::size_t>> sorted(counts.begin(), counts.end());
  std::stable_sort(sorted.begin(), sorted.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  return sorted;
}

// A long list shows its start, so that it does not bury the rest of the page.
std::string folded_list(const std::vector<std::string>& items) {
  constexpr std::size_t kShown = 6;
  const auto list = [](std::span<const std::string> part) {
    return fmt::format("<ul>\n<li>{}\n</ul>\n", fmt::join(part, "\n<li>"));
  };
  if (items.size() <= kShown + 2) return list(items);
  return fmt::format("{}<details><summary>{} more</summary>{}</details>\n",
                     list(std::span(items).first(kShown)), items.size() - kShown,
                     list(std::span(items).subspan(kShown)));
}

// Rounded down, so that 100% means everyone.
std::string share_bar(std::size_t part, std::size_t whole) {
  if (whole == 0) return "–";
  return fmt::format(R"(<span class="bar"><span style="width:{0}%"></span></span> {0}%)",
                     100 * part / whole);
}

class ClassPage {
 public:
  ClassPage(const Gradebook& book, const std::vector<std::string>& pages)
      : book_(book), pages_(pages) {}

  [[nodiscard]] std::string summary() const {
    const std::vector<double> totals = book_.scores();
    std::string text = fmt::format(
        "{} · {} · {} points", report::quantity(pages_.size(), "student", "students"),
        report::quantity(book_.lessons.size(), "lesson", "lessons"), decimal(book_.max_score()));
    if (totals.empty()) return text;
    const std::size_t count = totals.size();
    return text +
           fmt::format(" · median {} · mean {}{}",
                       decimal((totals[(count - 1) / 2] + totals[count / 2]) / 2),
                       decimal(book_.mean().value()),
                       count < pages_.size() ? fmt::format(", of the {} fully graded", count) : "");
  }

  [[nodiscard]] std::string attention(const std::vector<std::string>& notices) const {
    std::string text;
    const auto add = [&text](const std::string& heading, const std::vector<std::string>& items) {
      if (items.empty()) return;
      text +=
          fmt::format("<div class=\"notice\"><h3>{}</h3>\n{}</div>\n", heading, folded_list(items));
    };
    const std::vector<std::string> waiting = not_graded();
    add(report::quantity(waiting.size(), "student has", "students have") +
            " no total, because a lesson is not graded",
        waiting);
    std::vector<std::string> files;
    for (const Unplaced& file : book_.roster.unplaced) {
      files.push_back(fmt::format("{}<code>{}</code>: {}",
                                  file.student ? link(*file.student) + ": " : "",
                                  isolated(file.origin), report::as_prose(file.reason)));
    }
    add(report::quantity(files.size(), "file was", "files were") + " not taken for any lesson",
        files);
    std::vector<std::string> others(notices.size());
    std::ranges::transform(notices, others.begin(), report::as_prose);
    add("Before you upload", others);
    return text.empty() ? "<p class=\"pass\">✓ Everything that was handed in has been graded.</p>\n"
                        : "<h2>Needs your attention</h2>\n" + text;
  }

  [[nodiscard]] std::string findings() const {
    std::map<report::Kind, std::size_t> students;
    std::map<report::Kind, std::map<std::size_t, std::size_t>> lessons;
    for (const std::vector<Mark>& marks : book_.marks) {
      std::set<report::Kind> own;
      for (std::size_t lesson = 0; lesson < marks.size(); ++lesson) {
        if (marks[lesson].state != State::graded) continue;
        for (const report::Kind kind : marks[lesson].findings) {
          if (own.insert(kind).second) ++students[kind];
          ++lessons[kind][lesson];
        }
      }
    }
    if (students.empty()) return "<p>No graded file has an error.</p>\n";
    std::string rows;
    for (const auto& [kind, count] : commonest_first(students)) {
      std::vector<std::string> places;
      for (const auto& [lesson, times] : commonest_first(lessons[kind])) {
        places.push_back(fmt::format("{}&nbsp;({})", lesson_link(lesson), times));
      }
      rows += fmt::format("<tr><th scope=\"row\"><code>{}</code><td class=\"number\">{}<td>{}\n",
                          report::name(kind), count, fmt::join(places, ", "));
    }
    return fmt::format(
        "<table><thead><tr><th>Finding<th class=\"number\">Students<th>Lessons (students)</thead>\n"
        "{}</table>\n<p><small>Unchanged starters are not counted. <code>./clinic explain "
        "FINDING</code> gives a finding's usual causes.</small></p>\n",
        rows);
  }

  [[nodiscard]] std::string lessons() const {
    std::string rows;
    for (std::size_t lesson = 0; lesson < book_.lessons.size(); ++lesson)
      rows += lesson_row(lesson);
    return fmt::format(
        "<div class=\"scrolls\"><table><thead><tr><th>Lesson<th>Pass rate<th "
        "class=\"number\">Passed"
        "<th class=\"number\">Failed<th class=\"number\">Not tried<th class=\"number\">Not graded"
        "<th>Commonest cause</thead>\n{}</table></div>\n",
        rows);
  }

  [[nodiscard]] std::string grid() const {
    std::string text =
        "<p class=\"key\"><span class=\"pass\">✓ passed</span> <span class=\"fail\">a number: the "
        "points of work that did not pass</span> <span class=\"none\">= unchanged starter</span> "
        "<span class=\"none\">– not handed in</span> <span class=\"open\">? not graded</span></p>\n"
        "<div class=\"scrolls grid\" tabindex=\"0\" role=\"region\" aria-labelledby=\"students\">"
        "<table><thead><tr><th>Student<th>Total";
    for (std::size_t lesson = 0; lesson < book_.lessons.size(); ++lesson) {
      text += "<th>" + lesson_link(lesson);
    }
    text += "</thead>\n";
    for (std::size_t student = 0; student < pages_.size(); ++student) text += student_row(student);
    return text + "</table></div>\n";
  }

 private:
  [[nodiscard]] std::string link(std::size_t student) const {
    return fmt::format("<a href=\"{}\">{}</a>", pages_[student],
                       isolated(book_.roster.students[student].name));
  }

  [[nodiscard]] std::string lesson_link(std::size_t lesson) const {
    const std::string name = report::as_text(book_.lessons[lesson].name);
    return fmt::format(R"(<a href="#lesson-{0}" title="{0}">{1}</a>)", name,
                       report::as_text(book_.lessons[lesson].number()));
  }

  // An item for each student who has any, with the lessons that share a reason together.
  [[nodiscard]] std::vector<std::string> not_graded() const {
    std::vector<std::string> items;
    for (std::size_t student = 0; student < pages_.size(); ++student) {
      std::map<std::string, std::vector<std::string>> by_reason;
      for (std::size_t lesson = 0; lesson < book_.lessons.size(); ++lesson) {
        const Mark& mark = book_.marks[student][lesson];
        if (mark.state == State::not_graded) by_reason[mark.reason].push_back(lesson_link(lesson));
      }
      if (by_reason.empty()) continue;
      items.push_back(link(student));
      for (const auto& [reason, lessons] : by_reason) {
        items.back() += fmt::format(" · {} {}: {}", lessons.size() == 1 ? "lesson" : "lessons",
                                    fmt::join(lessons, ", "), report::as_prose(reason));
      }
    }
    return items;
  }

  [[nodiscard]] std::string lesson_row(std::size_t place) const {
    const MarkedLesson& lesson = book_.lessons[place];
    std::map<std::string_view, std::size_t> counts;
    std::map<report::Kind, std::size_t> causes;
    for (const std::vector<Mark>& marks : book_.marks) {
      const Mark& mark = marks[place];
      ++counts[look_of(mark, lesson).style];
      if (mark.state == State::graded && !mark.findings.empty()) ++causes[mark.findings.front()];
    }
    std::string cause;
    if (!causes.empty()) {
      const auto [kind, count] = commonest_first(causes).front();
      cause = fmt::format("<code>{}</code>&nbsp;({})", report::name(kind), count);
    }
    const std::array numbers{counts["pass"], counts["fail"], counts["none"], counts["open"]};
    return fmt::format(
        "<tr id=\"lesson-{0}\"><th scope=\"row\">{0} <small>{1}</small><td class=\"rate\">{2}"
        "<td class=\"number\">{3}<td>{4}\n",
        report::as_text(lesson.name), report::as_prose(lesson.title),
        share_bar(counts["pass"], pages_.size() - counts["open"]),
        fmt::join(numbers, "<td class=\"number\">"), cause);
  }

  [[nodiscard]] std::string student_row(std::size_t student) const {
    const Student& who = book_.roster.students[student];
    const auto score = book_.score(student);
    std::string row = fmt::format("<tr><th scope=\"row\">{} <small>{}{}</small><td{}>{}",
                                  link(student), isolated(who.id), who.late ? " late" : "",
                                  score ? "" : " class=\"open\"", score ? decimal(*score) : "?");
    for (std::size_t place = 0; place < book_.lessons.size(); ++place) {
      const MarkedLesson& lesson = book_.lessons[place];
      const Mark& mark = book_.marks[student][place];
      const Look look = look_of(mark, lesson);
      row += fmt::format("<td class=\"{}\">", look.style);
      // Only what has something to read is a link, which keeps a large class's page light.
      if (look.style != "fail" && look.style != "open") {
        row += look.sign;
        continue;
      }
      row += fmt::format(R"(<a href="{}#{}" title="{}">{}</a>)", pages_[student],
                         report::as_text(lesson.name), report::as_text(outcome(mark, lesson)),
                         look.style == "fail" ? decimal(mark.score) : std::string(look.sign));
    }
    return row + '\n';
  }

  const Gradebook& book_;
  const std::vector<std::string>& pages_;
};

}  // namespace

std::string class_page(const Gradebook& book, const std::vector<std::string>& pages,
                       const std::vector<std::string>& notices) {
  const ClassPage page(book, pages);
  return whole_page(book.assignment, "class",
                    fmt::format(R"(<h1>{}</h1>
<p>{}</p>
<nav><a href="#findings">Commonest findings</a> <a href="#lessons">Lessons</a> <a href="#students">Students</a></nav>
{}<h2 id="findings">Commonest findings</h2>
{}<h2 id="lessons">Lessons</h2>
{}<h2 id="students">Students</h2>
{})",
                                isolated(book.assignment), page.summary(), page.attention(notices),
                                page.findings(), page.lessons(), page.grid()));
}

}  // namespace clinic::classroom
