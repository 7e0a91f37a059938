#include "grader/classroom/reports/worksheet.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <stdexcept>

#include "grader/classroom/reports/wording.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

constexpr std::uintmax_t kMostWorksheetMegabytes = 16;
constexpr double kMoodlesLargestGrade = 10000;
constexpr std::string_view kSheetDigits = "0123456789";

// "100", "100.00" or "100,00".
std::optional<double> sheet_number(std::string text) {
  std::ranges::replace(text, ',', '.');
  double value = 0;
  const char* end = text.data() + text.size();
  const auto result = std::from_chars(text.data(), end, value, std::chars_format::fixed);
  if (text.find_first_of(kSheetDigits) != 0 || result.ec != std::errc() || result.ptr != end) {
    return std::nullopt;
  }
  return value;
}

// The 17 of "Participant 17", in any language. Empty for other text.
std::string participant_in(const std::string& text) {
  const std::size_t digits = text.find_first_of(kSheetDigits);
  if (digits == 0 || digits == std::string::npos) return "";
  return text.find_first_not_of(kSheetDigits, digits) == std::string::npos ? text.substr(digits)
                                                                           : "";
}

std::string sheet_quote(const CsvCell& cell) {
  return fmt::format("\"{}\"", report::wrap(report::printable(cell.text), 60).front());
}

// A grade or none, then the maximum, then words: whether it can be changed, or a workflow's state.
bool has_grade_at(const CsvRow& row, std::size_t column) {
  const std::string& grade = row.cells[column].text;
  const std::string& after = row.cells[column + 2].text;
  return (grade.empty() || sheet_number(grade)) &&
         sheet_number(row.cells[column + 1].text).value_or(0) > 0 && !after.empty() &&
         !sheet_number(after);
}

}  // namespace

Worksheet::Worksheet(const std::filesystem::path& file) {
  try {
    read(file);
    find_participants();
    find_grades();
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("cannot fill in the worksheet {}: {}",
                                         report::printable(file.string()), error.what()));
  }
}

void Worksheet::read(const std::filesystem::path& file) {
  if (is_regular_file(file) && file_size(file) > kMostWorksheetMegabytes << 20U) {
    throw std::runtime_error(fmt::format("it is larger than {} MB", kMostWorksheetMegabytes));
  }
  auto text = report::read_file(file);
  if (!text) throw std::runtime_error("it is not a file that can be read");
  text_ = std::move(*text);
  if (text_.find('\0') != std::string::npos) {
    throw std::runtime_error("it is a workbook or UTF-16 text; save it as \"CSV UTF-8\"");
  }
  rows_ = read_csv(text_);
  if (rows_.size() < 2) throw std::runtime_error("it lists no participants");
  header_ = rows_.front();
  rows_.erase(rows_.begin());
  for (const CsvRow& row : rows_) {
    if (row.cells.size() == header_.cells.size()) continue;
    throw std::runtime_error(fmt::format(
        "line {} has {}, but the headers on line {} have {}; Moodle takes only a row of headers "
        "and a whole row for each participant",
        row.line, report::quantity(row.cells.size(), "cell", "cells"), header_.line,
        header_.cells.size()));
  }
}

void Worksheet::find_participants() {
  while (rows_.front().cells[id_column_].text.empty()) ++id_column_;
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const CsvCell& cell = rows_[i].cells[id_column_];
    const std::string id = participant_in(cell.text);
    if (id.empty()) {
      throw std::runtime_error(fmt::format(
          "line {} begins with {}, not with an identifier such as \"Participant 17\"; use the "
          "file from the assignment's \"Download grading worksheet\", with no rows added",
          rows_[i].line, sheet_quote(cell)));
    }
    if (const auto [first, added] = row_by_participant_.emplace(id, i); !added) {
      throw std::runtime_error(fmt::format("participant {} is on both line {} and line {}", id,
                                           rows_[first->second].line, rows_[i].line));
    }
  }
  if (!participant_in(header_.cells[id_column_].text).empty()) {
    throw std::runtime_error("its row of headers is missing");
  }
}

void Worksheet::find_grades() {
  const auto maximum_at = [](const CsvRow& row, std::size_t column) {
    return sheet_number(row.cells[column + 1].text).value_or(0);
  };
  std::vector<std::string> headers;
  std::string stray;
  for (std::size_t column = id_column_ + 1; column + 2 < header_.cells.size(); ++column) {
    const auto fits = [column](const CsvRow& row) { return has_grade_at(row, column); };
    if (2 * std::ranges::count_if(rows_, fits) < std::ssize(rows_)) continue;
    const auto model = std::ranges::find_if(rows_, fits);
    const double maximum = maximum_at(*model, column);
    const auto odd = std::ranges::find_if(
        rows_, [&](const CsvRow& row) { return !fits(row) || maximum_at(row, column) != maximum; });
    if (odd != rows_.end()) {
      stray = fmt::format(
          "line {} has the grade {} out of {}; each grade must be a plain number or empty, and "
          "each maximum the same as line {}'s",
          odd->line, sheet_quote(odd->cells[column]), sheet_quote(odd->cells[column + 1]),
          model->line);
      continue;
    }
    headers.push_back(sheet_quote(header_.cells[column]));
    grade_column_ = column;
    maximum_ = maximum;
  }
  if (headers.empty()) {
    throw std::runtime_error(
        !stray.empty()
            ? stray
            : "it has no column of grades followed by one of maximum grades; the assignment must "
              "be graded in points, not on a scale, and the columns must be in Moodle's order");
  }
  if (headers.size() > 1) {
    throw std::runtime_error(
        fmt::format("the grades could belong under {}; delete the column that is not for them",
                    fmt::join(headers, " or ")));
  }
  const CsvCell& maximum = rows_.front().cells[grade_column_ + 1];
  if (const std::size_t mark = maximum.text.find_first_of(".,");
      mark != std::string::npos && mark + 4 == maximum.text.size() && maximum_ >= 1 &&
      maximum_ * 1000 <= kMoodlesLargestGrade) {
    throw std::runtime_error(
        fmt::format("the maximum grade {} could be {} or {}; write it as one of those",
                    sheet_quote(maximum), decimal(maximum_), decimal(maximum_ * 1000)));
  }
  // Moodle reads a point in every language, but a comma only in those that write one.
  decimal_comma_ = std::ranges::any_of(rows_, [this](const CsvRow& row) {
    return (row.cells[grade_column_].text + row.cells[grade_column_ + 1].text).find(',') !=
           std::string::npos;
  });
}

// Work that did not come from Moodle has no participant, but its name may be a row's full name,
// user name or address.
std::vector<std::size_t> Worksheet::rows_of(const Student& student, Platform platform) const {
  std::vector<std::size_t> found;
  if (platform == Platform::moodle) {
    const auto row = row_by_participant_.find(student.id);
    if (row != row_by_participant_.end()) found.push_back(row->second);
    return found;
  }
  for (std::size_t i = 0; i < rows_.size(); ++i) {
    const auto cells = std::span(rows_[i].cells).first(grade_column_);
    if (std::ranges::count(cells, student.name, &CsvCell::text) > 0) found.push_back(i);
  }
  return found;
}

std::string Worksheet::grade_cell(const Gradebook& book, std::size_t student) const {
  const auto score = book.score(student);
  if (!score) return "";
  std::string grade = decimal(*score > 0 ? *score / book.max_score() * maximum_ : 0);
  const std::size_t point = grade.find('.');
  if (!decimal_comma_ || point == std::string::npos) return grade;
  grade[point] = ',';
  return '"' + grade + '"';
}

std::string Worksheet::filled(const Gradebook& book, std::vector<std::string>& notices) const {
  const std::vector<Student>& students = book.roster.students;
  const auto tell = [&notices](std::string_view what, const std::vector<std::string>& names) {
    if (!names.empty()) notices.push_back(fmt::format("{}: {}", what, fmt::join(names, "; ")));
  };
  std::vector<std::vector<std::size_t>> claims(rows_.size());
  std::vector<std::size_t> matches;
  for (std::size_t i = 0; i < students.size(); ++i) {
    const auto rows = rows_of(students[i], book.roster.platform);
    for (const std::size_t row : rows) claims[row].push_back(i);
    matches.push_back(rows.size());
  }

  std::string text;
  std::size_t copied = 0;
  std::vector<std::string> without_work;
  std::vector<bool> entered(students.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    const std::vector<CsvCell>& cells = rows_[row].cells;
    if (claims[row].empty()) {
      // With blind marking there is no name, and the cell after the identifier is a status.
      without_work.push_back(report::printable(
          fmt::format("{} ({})", cells[id_column_].text, cells[id_column_ + 1].text)));
    }
    if (claims[row].size() != 1 || matches[claims[row].front()] != 1) continue;
    entered[claims[row].front()] = true;
    text += text_.substr(copied, cells[grade_column_].start - copied);
    text += grade_cell(book, claims[row].front());
    copied = cells[grade_column_].start + cells[grade_column_].size;
  }

  std::vector<std::string> without_row;
  std::vector<std::string> ambiguous;
  for (std::size_t i = 0; i < students.size(); ++i) {
    if (!entered[i])
      (matches[i] == 0 ? without_row : ambiguous).push_back(name_and_id(students[i]));
  }
  if (without_row.size() == students.size()) {
    notices.emplace_back(
        "the worksheet lists none of these students, so no grade was entered; is it "
        "another assignment's?");
  } else {
    tell("not in the worksheet, so their grades were not entered", without_row);
    tell(
        "their names do not tell which row of the worksheet is whose, so their grades were not "
        "entered",
        ambiguous);
    tell("in the worksheet but with no work here, so their rows are unchanged", without_work);
  }
  return text + text_.substr(copied);
}

}  // namespace clinic::classroom
