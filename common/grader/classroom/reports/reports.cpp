#include "grader/classroom/reports/reports.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grader/classroom/reports/class_page.hpp"
#include "grader/classroom/reports/feedback_page.hpp"
#include "grader/classroom/reports/grade_tables.hpp"
#include "grader/classroom/reports/grades_json.hpp"
#include "grader/classroom/reports/junit.hpp"
#include "grader/classroom/reports/page_parts.hpp"
#include "grader/classroom/reports/report_folder.hpp"
#include "report/text.hpp"

namespace clinic::classroom {

std::vector<std::string> write_reports(const Gradebook& book, const WorkLoader& load,
                                       const std::optional<Worksheet>& worksheet,
                                       const std::filesystem::path& folder) {
  std::vector<std::string> notices;
  ReportFolder out(folder);
  out.write("grades.json", grades_json(book));
  out.write("grades.csv", lessons_csv(book));
  out.write("junit.xml", junit_xml(book));

  const Platform platform = book.roster.platform;
  if (platform != Platform::moodle) out.write("canvas.csv", canvas_csv(book));
  const auto is_anonymous = [](const Student& student) {
    return student.id.empty() && student.name.starts_with("anon_");
  };
  if (platform == Platform::canvas && std::ranges::any_of(book.roster.students, is_anonymous)) {
    notices.emplace_back(
        "this download is anonymous, and Canvas's import knows no anonymous ids; enter the "
        "grades from grades.csv in SpeedGrader");
  }
  if (worksheet) {
    out.write("moodle.csv", worksheet->filled(book, notices));
  } else if (platform == Platform::moodle) {
    notices.emplace_back(
        "for a file that Moodle imports, download the assignment's grading worksheet and run "
        "this again with `--worksheet FILE`");
  }

  const std::vector<std::string> pages = page_names(book.roster);
  for (std::size_t student = 0; student < pages.size(); ++student) {
    out.write(pages[student], feedback_page(book, student, load));
  }
  out.write("index.html", class_page(book, pages, notices));
  for (const std::string& name : out.remove_outdated()) {
    notices.push_back(
        fmt::format("{} is from an earlier run; it was kept because it has been edited",
                    report::printable(name)));
  }
  return notices;
}

}  // namespace clinic::classroom
