// Moodle's offline grading worksheet. Its headers are in the instructor's language, so its columns
// are known by what they hold.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grader/classroom/gradebook.hpp"
#include "grader/classroom/reports/csv_rows.hpp"

namespace clinic::classroom {

class Worksheet {
 public:
  // Throws std::runtime_error, naming the file and the cause, unless it can be filled in.
  explicit Worksheet(const std::filesystem::path& file);

  // The file with its students' grades, and every other byte as it was. Adds to `notices` who is
  // only in the sheet or only in the class.
  [[nodiscard]] std::string filled(const Gradebook& book, std::vector<std::string>& notices) const;

 private:
  void read(const std::filesystem::path& file);
  void find_participants();
  void find_grades();
  [[nodiscard]] std::vector<std::size_t> rows_of(const Student& student, Platform platform) const;
  [[nodiscard]] std::string grade_cell(const Gradebook& book, std::size_t student) const;

  std::string text_;
  CsvRow header_;
  std::vector<CsvRow> rows_;
  std::map<std::string, std::size_t> row_by_participant_;
  std::size_t id_column_ = 0;
  std::size_t grade_column_ = 0;
  double maximum_ = 0;
  bool decimal_comma_ = false;
};

}  // namespace clinic::classroom
