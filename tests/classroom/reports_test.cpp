#include "grader/classroom/reports/reports.hpp"

#include <nlohmann/json.hpp>
#include <random>
#include <set>

#include "classroom/marked_class.hpp"
#include "grader/classroom/reports/feedback_page.hpp"
#include "grader/classroom/reports/page_parts.hpp"
#include "support/text.hpp"

namespace clinic::testing::reports {

using classroom::Platform;

TEST_CASE("grades.json has clean numbers, the whole seed, and null for what is not graded") {
  WrittenReports out;
  CHECK(out.write(marked_class(Platform::canvas)).empty());
  const std::string text = out.read("grades.json");
  CHECK_MENTIONS(text, R"("score": 0.3,)");
  CHECK_OMITS(text, "0.30");
  const auto grades = nlohmann::json::parse(text);
  CHECK(grades["seed"] == "18446744073709551557");
  const auto& students = grades["students"];
  CHECK(students[1]["lessons"][1] ==
        nlohmann::json::parse(R"({"name": "02_second", "state": "graded",
      "score": 0, "max_score": 0.2, "failed_stage": "sync", "findings": ["shared-race"],
      "reason": null, "file": "bo/second.cu"})"));
  CHECK(students[2]["score"].is_null());
  CHECK(students[2]["lessons"][1]["score"].is_null());
  CHECK(students[2]["points_so_far"] == 0.1);
  CHECK(students[3]["score"] == 0);
  CHECK(grades["unplaced"][0]["student"] == "Cy");
  CHECK(grades["unplaced"][1]["student"].is_null());

  WrittenReports elsewhere;
  elsewhere.write(marked_class(Platform::canvas));
  CHECK(elsewhere.read("grades.json") == text);
}

TEST_CASE("the tables leave blank what is not graded, and keep names as text") {
  auto book = marked_class(Platform::canvas);
  book.roster.students[0].name = " =SUM(1,\"2\")\n";
  book.roster.students[3].name = "Points Possible";
  WrittenReports out;
  out.write(book);
  CHECK(report::plain_lines(out.read("canvas.csv")) == R"csv(Student,ID,Section,"Lab 1"
Points Possible,,,0.3
"' =SUM(1,""2"")\x0a",11,,0.3
"Bo",12,,0.1
"Cy",13,,
"points Possible",14,,0
)csv");
  CHECK_MENTIONS(out.read("grades.csv"),
                 "Student,ID,Late,Score,Out of,\"01_first\",\"02_second\"\r\n\"' =");
  CHECK_MENTIONS(out.read("grades.csv"),
                 "\"Bo\",\"12\",late,0.1,0.3,0.1,0\r\n\"Cy\",\"13\",,,0.3,0.1,\r\n");
}

TEST_CASE("ids that are not those of Canvas's users never reach its file") {
  WrittenReports out;
  auto anonymous = marked_class(Platform::canvas);
  anonymous.roster.students[0] = {"anon_7xQ2a"};
  CHECK_MENTIONS(out.write(anonymous).at(0), "anonymous");
  CHECK_MENTIONS(out.read("canvas.csv"), "\"anon_7xQ2a\",,,0.3");
  CHECK_MENTIONS(out.write(marked_class(Platform::moodle)).at(0), "--worksheet");
  CHECK_FALSE(exists(out.folder() / "canvas.csv"));
}

TEST_CASE("in JUnit, what is not graded neither passes nor fails") {
  WrittenReports out;
  out.write(marked_class(Platform::canvas));
  const std::string xml = out.read("junit.xml");
  CHECK_MENTIONS(xml,
                 R"(<testsuites name="Lab 1" tests="10" failures="3" errors="1" skipped="2">)");
  CHECK_MENTIONS(xml, R"x(<testcase classname="Ada (11)" name="02_second"/>)x");
  CHECK_MENTIONS(xml, R"(<failure message="stops at `sync`; shared-race; 0 of 0.2 points"/>)");
  CHECK_MENTIONS(xml, R"(<error message="not graded; the disk is full"/>)");
}

TEST_CASE("a student's page quotes their source and no file, and has nothing of anyone else") {
  const grader::ScratchFolder scratch;
  const auto solution = scratch.path() / "solution.cu";
  grader::write_file(solution, "the_answer();\n");
  const classroom::Work work{
      "if (a < b) mine();\n",
      {.stages = {{report::Stage::sync, report::Status::failed, "at size 8"}},
       .findings = {{.kind = report::Kind::shared_race,
                     .message = "`tile` is <raced>",
                     .locations = {{"kernel.cu", 1, "writes"}, {solution, 1, "reads"}}}},
       .output = "</pre><script>\x1b[31m\n"}};
  CHECK_MENTIONS(plain_report(work), "1 | if (a < b) mine();  writes");
  CHECK_OMITS(plain_report(work), "the_answer");

  const auto book = marked_class(Platform::canvas);
  WrittenReports out;
  out.write(book, {}, work);
  const std::string page = out.read(page_names(book.roster).at(2));
  for (const char* part : {"1 |</b> if (a &#60; b) mine();", "<code>tile</code> is &#60;raced&#62;",
                           "&#60;script&#62;\\x1b[31m", "at size 8", "cy/what.cu",
                           "the disk is full", "<b>0.1</b> of 0.3 points so far"}) {
    CHECK_MENTIONS(page, part);
  }
  for (const char* part :
       {"the_answer", "<script", "Ada", "bo/", "stray.cu", "184467", "index.html"}) {
    CHECK_OMITS(page, part);
  }
}

TEST_CASE("the class's page counts neither starters' findings nor ungraded work against a lesson") {
  const auto book = marked_class(Platform::canvas);
  WrittenReports out;
  out.write(book);
  const std::string page = out.read("index.html");
  CHECK(page.find("the disk is full") < page.find("shared-race"));
  CHECK(page.find("stray.cu") < page.find("shared-race"));
  CHECK_MENTIONS(page,
                 "<code>shared-race</code><td class=\"number\">1<td><a href=\"#lesson-02_second\"");
  CHECK_MENTIONS(page, "</span> 75%");
  CHECK_MENTIONS(page, "</span> 33%");
  CHECK_MENTIONS(page, "median 0.1 · mean 0.13, of the 3 fully graded");
  CHECK_MENTIONS(page, "href=\"" + page_names(book.roster).at(1) + "#02_second\"");
}

TEST_CASE("whatever students are called, each has a page, and no name becomes markup") {
  const std::array<std::string, 16> pieces{"a",
                                           "A",
                                           "../",
                                           "/",
                                           "<i>",
                                           "\"",
                                           "&",
                                           "%2e",
                                           "#",
                                           "\n",
                                           "\xFF",
                                           "\xEF\xBF\xBE",
                                           "\xE2\x80\xAE",
                                           "ليلى",
                                           std::string(300, 'x'),
                                           std::string(1, '\0')};
  std::mt19937 random(1);
  std::set<std::string> names{"", "..", "CON"};
  while (names.size() < 60) {
    std::string name;
    for (auto count = random() % 5; count > 0; --count) name += pieces.at(random() % pieces.size());
    names.insert(name);
  }
  classroom::Gradebook book{.assignment = "<i>", .lessons = {{"01_a", "<i>", 1}}};
  for (const std::string& name : names) {
    book.roster.unplaced.push_back({name, name, book.marks.size()});
    book.roster.students.push_back({name});
    book.marks.push_back({{classroom::State::not_graded, 0, name}});
  }
  WrittenReports out;
  out.write(book);
  CHECK(nlohmann::json::parse(out.read("grades.json"))["students"].size() == names.size());
  CHECK(report::split_lines(out.read("grades.csv")).size() == names.size() + 1);

  std::vector<std::string> files = page_names(book.roster);
  std::set<std::string> tags;
  for (const std::string& file : files) {
    CHECK(std::filesystem::path(file).parent_path() == "feedback");
    CHECK(file.find_first_of("\"#%&<\\") == std::string::npos);
    CHECK(tags.insert(file.substr(file.size() - 13)).second);
  }
  files.insert(files.end(), {"index.html", "junit.xml"});
  for (const std::string& file : files) {
    const std::string text = out.read(file);
    CHECK_OMITS(text, "<i>");
    for (const char byte : {'\0', '\xFF', '\xBE', '\xAE'})
      CHECK(text.find(byte) == std::string::npos);
  }
  CHECK(classroom::page_names({.students = {{"O'Neil, Zoë", "7"}}})
            .at(0)
            .starts_with("feedback/O-Neil-Zoë-7-"));
}

TEST_CASE("a later run removes its own outdated reports, and nothing else") {
  auto book = marked_class(Platform::canvas);
  const auto pages = page_names(book.roster);
  WrittenReports out;
  out.write(book);
  grader::write_file(out.folder() / "feedback/copy.html", out.read(pages[3]));
  grader::write_file(out.folder() / pages[2], "with my own remarks");
  book.roster = {.students = {book.roster.students[1]}};
  book.marks.resize(1);
  const auto notices = out.write(book);
  CHECK(exists(out.folder() / pages[1]));
  CHECK_FALSE(exists(out.folder() / pages[0]));
  CHECK_FALSE(exists(out.folder() / pages[3]));
  CHECK(exists(out.folder() / "feedback/copy.html"));
  CHECK(out.read(pages[2]) == "with my own remarks");
  REQUIRE(notices.size() == 1);
  CHECK_MENTIONS(notices[0], pages[2]);
}

TEST_CASE("a class with no students has reports too") {
  WrittenReports out;
  out.write({.lessons = {{"01_a", "A", 1}}});
  CHECK(nlohmann::json::parse(out.read("grades.json"))["students"].empty());
  CHECK_MENTIONS(out.read("index.html"), "0 students");
}

}  // namespace clinic::testing::reports
