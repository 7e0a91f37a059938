#include <fmt/format.h>

#include "classroom/marked_class.hpp"
#include "support/text.hpp"

namespace clinic::testing::worksheet {

using classroom::Platform;

std::string english(std::string_view ada = "", std::string_view bo = "", std::string_view cy = "") {
  return fmt::format(
      R"(Identifier,"Full name","ID number",Status,Marker,Grade,"Maximum Grade",Open,Changed,Comments
"Participant 12",Bo,11,Submitted,,{1},60.00,Yes,-,"Two, ""quoted""
lines"
"Participant 11",Ada,12,Submitted,,{0},60.00,Yes,-,
"Participant 13",Cy,,Submitted,,{2},60.00,Yes,-,
"Participant 15",Ed,,"No submission",,60.00,60.00,Yes,-,
)",
      ada, bo, cy);
}

std::string filled(const std::string& sheet) {
  WrittenReports out;
  out.write(marked_class(Platform::moodle), sheet);
  return out.read("moodle.csv");
}

TEST_CASE("grades are scaled and entered by participant, and who is on one side only is named") {
  WrittenReports out;
  const auto notices = out.write(marked_class(Platform::moodle), english("", "60.00", "5.00"));
  CHECK(out.read("moodle.csv") == english("60", "20", ""));
  REQUIRE(notices.size() == 2);
  CHECK(notices[0] == "not in the worksheet, so their grades were not entered: Di (14)");
  CHECK_MENTIONS(notices[1], "rows are unchanged: Participant 15 (Ed)");
}

TEST_CASE("a worksheet keeps every other byte, however it was saved") {
  const auto check = [](const auto& saved) {
    CHECK(filled(saved(english())) == saved(english("60", "20")));
  };
  check([](const std::string& text) { return "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n"); });
  check([](const std::string& text) { return replaced(text, "\n", "\r"); });
  check([](const std::string& text) { return replaced(text, ",", ";") + ";;;\n\n"; });
  check([](const std::string& text) { return replaced(text, ",", "\t"); });
  check([](const std::string& text) { return replaced(text, "Ada", "Ad\xE9"); });
  check([](const std::string& text) { return text.substr(0, text.size() - 1); });
}

TEST_CASE("a worksheet in another language gets its own decimal mark") {
  constexpr std::string_view kSheet =
      "ID,Status,Bewertung,Bestwertung,Änderbar,Geändert\n"
      "Teilnehmer/in12,Abgegeben,{},\"10,00\",Ja,-\n";
  CHECK(filled(fmt::format(kSheet, "")) == fmt::format(kSheet, "\"3,33\""));
}

TEST_CASE("folders are matched with rows by name, unless that is ambiguous") {
  WrittenReports out;
  const auto twins = [](const std::string& text) { return replaced(text, "Ed", "Bo"); };
  const auto notices = out.write(marked_class(Platform::folders), twins(english()));
  CHECK(out.read("moodle.csv") == twins(english("60")));
  CHECK_MENTIONS(notices.at(1),
                 "which row of the worksheet is whose, so their grades were not entered: Bo");
}

TEST_CASE("another assignment's worksheet is left as it is") {
  WrittenReports out;
  const std::string other = replaced(english(), "Participant ", "Participant 9");
  CHECK_MENTIONS(out.write(marked_class(Platform::moodle), other).at(0), "another assignment");
  CHECK(out.read("moodle.csv") == other);
}

TEST_CASE("a worksheet that cannot be filled in with certainty is refused, with the cause") {
  const grader::ScratchFolder scratch;
  const auto file = scratch.path() / "sheet.csv";
  const auto refuses = [&](const std::string& sheet, const char* cause) {
    grader::write_file(file, sheet);
    CHECK_THROWS_WITH(classroom::Worksheet{file}, doctest::Contains(cause));
  };
  CHECK_THROWS_WITH(classroom::Worksheet{file}, doctest::Contains("sheet.csv: it is not a file"));
  refuses("", "no participants");
  refuses(std::string("PK\3\4\0", 5), "CSV UTF-8");
  refuses(english() + "\"open", "quote on line 7");
  refuses(english() + "Participant 16,Flo\n", "line 7 has 2 cells");
  refuses(english() + "Total,,,,,,,,,\n", "line 7 begins with \"Total\"");
  refuses(english().substr(english().find('\n')), "headers is missing");
  refuses(replaced(english(), "Participant 13", "Participant 12"), "both line 2 and line 5");
  refuses(replaced(english(), "60.00,Yes", "\"Poor\nGood\",Yes"), "not on a scale");
  refuses(replaced(english(), "60.00,60.00", ",50.00"),
          R"(line 6 has the grade "" out of "50.00")");
  refuses(english("excused"), R"(line 4 has the grade "excused")");
  refuses(replaced(english(), "60.00", "1.000"), "could be 1 or 1000");
  refuses("Id,Grade,Max,Open,Bonus,Of,Why\nParticipant 1,,10,Yes,,2,no\n", R"("Grade" or "Bonus")");
}

}  // namespace clinic::testing::worksheet
