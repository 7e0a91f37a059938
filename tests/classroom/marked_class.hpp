// A small class with every kind of mark, and the reports on it.
#pragma once

#include <doctest/doctest.h>

#include "grader/classroom/reports/reports.hpp"
#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::testing {

// Ada has 0.3 of 0.3, Bo has 0.1, Cy has 0.1 so far, and Di has nothing.
inline classroom::Gradebook marked_class(classroom::Platform platform) {
  using classroom::State;
  const classroom::Mark race{
      State::graded, 0, "", report::Stage::sync, {report::Kind::shared_race}};
  return {
      .assignment = "Lab 1",
      .seed = 18446744073709551557U,
      .lessons = {{"01_first", "The first", 0.1}, {"02_second", "The second", 0.2}},
      .roster = {platform,
                 {{"Ada", "11"},
                  {"Bo", "12", true, {{"02_second", {"bo/second.cu"}}}},
                  {"Cy", "13"},
                  {"Di", "14"}},
                 {{"cy/what.cu", "it names no lesson", 2}, {"stray.cu", "it is nobody's"}}},
      .marks = {{{State::graded, 0.1}, {State::graded, 0.2}},
                {{State::graded, 0.1}, race},
                {{State::graded, 0.1}, {State::not_graded, 0, "the disk is full"}},
                {{State::untouched, 0, "", race.failed_stage, race.findings}, {State::missing}}}};
}

class WrittenReports {
 public:
  std::vector<std::string> write(const classroom::Gradebook& book,
                                 const std::optional<std::string>& worksheet = {},
                                 const std::optional<classroom::Work>& every_work = {}) {
    const auto sheet = scratch_.path() / "sheet.csv";
    if (worksheet) grader::write_file(sheet, *worksheet);
    return write_reports(
        book, [&](std::size_t, std::size_t) { return every_work; },
        worksheet ? std::optional<classroom::Worksheet>(sheet) : std::nullopt, folder());
  }

  [[nodiscard]] std::filesystem::path folder() const { return scratch_.path() / "out"; }

  [[nodiscard]] std::string read(const std::filesystem::path& name) const {
    const auto text = report::read_file(folder() / name);
    REQUIRE(text);
    return text.value_or("");
  }

 private:
  grader::ScratchFolder scratch_;
};

}  // namespace clinic::testing
