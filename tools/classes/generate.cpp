#include "classes/generate.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <nlohmann/json.hpp>

#include "classes/work.hpp"
#include "grader/classroom/archive.hpp"
#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::classes {
namespace {

using classroom::ZipEntry;
using std::filesystem::path;

// "Student" in several scripts, and names that a page or a spreadsheet could take for code.
std::string name_of(std::size_t student) {
  constexpr std::array kNames{"Student", "Étudiante", "学生",    "Студент",
                              "طالب",    "छात्र",      "<b>bold", "=SUM(A1)"};
  return fmt::format("{} {:03}", kNames.at(student % kNames.size()), student);
}

// Canvas runs a name together, so the number in it is what all three forms share.
std::size_t number_in(const std::string& name) { return std::stoul(name.substr(name.size() - 3)); }

// Every third student's editor adds a byte order mark and ends lines with CRLF.
std::string as_saved(std::size_t student, const std::string& text) {
  if (student % 3 != 1) return text;
  std::string saved = "\xEF\xBB\xBF";
  for (const std::string& line : report::split_lines(text)) saved += line + "\r\n";
  return saved;
}

}  // namespace

void write_class(const path& folder, std::size_t students) {
  std::vector<ZipEntry> canvas;
  std::vector<ZipEntry> moodle;
  std::string worksheet =
      "Identifier,Full name,Status,Grade,Maximum Grade,Grade can be changed,Last modified\n";
  for (std::size_t student = 0; student < students; ++student) {
    const std::string name = name_of(student);
    std::string joined = name;
    std::erase(joined, ' ');
    std::vector<ZipEntry> files;
    for (std::size_t i = 0; i < set_lessons().size(); ++i) {
      const std::string& lesson = set_lessons()[i].name;
      const std::string text = as_saved(student, work_of(student, i, folder / "graded").text);
      files.push_back({fmt::format("lessons/{}/kernel.cu", lesson), text});
      grader::replace_file(folder / "folders" / name / files.back().path, text);
      canvas.push_back({fmt::format("{}{}_{}_{}_{}.cu", joined, student % 10 == 7 ? "_LATE" : "",
                                    5000 + student, 90000 + student * 10 + i, lesson),
                        text});
    }
    moodle.push_back({fmt::format("{}_{}_assignsubmission_file/work.zip", name, 700 + student),
                      classroom::zip_bytes(files)});
    worksheet += fmt::format("Participant {},{},Submitted,,100.00,Yes,-\n", 700 + student, name);
  }
  classroom::write_zip(folder / "canvas.zip", canvas);
  classroom::write_zip(folder / "moodle.zip", moodle);
  grader::write_file(folder / "worksheet.csv", worksheet);
  std::vector<std::string> numbers;
  for (const grader::Lesson& lesson : set_lessons()) numbers.push_back(lesson.number());
  grader::write_file(folder / "marks.yaml", fmt::format("lessons: {}\n", fmt::join(numbers, ",")));
}

std::vector<std::string> wrong_marks(const path& graded, std::size_t students) {
  const auto grades = nlohmann::json::parse(report::read_file(graded / "grades.json").value());
  std::vector<std::string> wrong;
  if (grades.at("students").size() != students || !grades.at("unplaced").empty()) {
    wrong.emplace_back("the students or their files are not those of the class");
  }
  if (exists(graded / "forged")) wrong.emplace_back("a student's program wrote to the results");
  for (const auto& student : grades.at("students")) {
    const std::string name = student.at("name");
    const auto expect = [&](const nlohmann::json& score, double due, const std::string& what) {
      if (score.is_number() && std::abs(score.get<double>() - due) < 1e-9) return;
      wrong.push_back(fmt::format("{}, {}: {}, not {}", name, what, score.dump(), due));
    };
    double total = 0;
    for (std::size_t i = 0; i < set_lessons().size(); ++i) {
      const Work work = work_of(number_in(name), i, graded);
      expect(student.at("lessons").at(i).at("score"), work.score,
             fmt::format("{} ({})", set_lessons()[i].name, work.kind));
      total += work.score;
    }
    expect(student.at("score"), total, "the total");
  }
  return wrong;
}

}  // namespace clinic::classes
