#include <doctest/doctest.h>

#include "cli/shell.hpp"
#include "grader/classroom/archive.hpp"
#include "grader/classroom/gradescope/run.hpp"
#include "grader/starter.hpp"
#include "support/sample_lesson.hpp"

namespace clinic::classroom {
namespace {

// Builds autograders of the real course.
struct GradescopeShell : testing::Shell {
  std::string gradescope(int status, const std::string& options) const {
    return shell(status, "CLINIC_COURSE= clinic gradescope " + options);
  }

  [[nodiscard]] std::map<std::string, std::string> zipped(const char* zip) const {
    std::map<std::string, std::string> files;
    read_archive(folder.path() / zip,
                 [&](const ArchiveEntry& entry) { files[entry.path] = entry.read(); });
    return files;
  }
};

// An autograder of three sample lessons, with no solutions, and a student's work for it.
struct SampleAutograder {
  grader::ScratchFolder folder;
  std::filesystem::path submission = folder.path() / "submission";
  std::filesystem::path results = folder.path() / "results/results.json";
  Autograder autograder{.settings = {.seed = 987654321, .time = std::chrono::minutes(10)}};

  SampleAutograder() {
    for (const char* name : {"01_first", "02_second", "03_third"}) {
      testing::add_sample_lesson(folder.path(), name);
      grader::replace_file(folder.path() / grader::starter_path(name), testing::wrong_add());
    }
    std::filesystem::remove_all(folder.path() / "solutions");
    autograder.course = grader::load_lessons(folder.path());
    autograder.scheme = load_scheme(autograder.course, std::nullopt, std::nullopt);
  }

  static const grader::Sandbox& sandbox() {
    static const grader::Sandbox made({});
    return made;
  }

  void hand_in(const char* lesson, const std::string& text) const {
    grader::replace_file(submission / "lessons" / lesson / "kernel.cu", text);
  }

  [[nodiscard]] nlohmann::json grade() const {
    grade_submission(autograder, sandbox(), submission, results);
    return nlohmann::json::parse(report::read_file(results).value());
  }
};

TEST_CASE_FIXTURE(GradescopeShell, "the autograder's zip has Gradescope's layout and modes") {
  grader::write_file(folder.path() / "m.yaml", "lessons: 01-09\nweights: {03: 2.5}\n");
  CHECK_MENTIONS(gradescope(0, "--out a.zip --marks m.yaml --lessons 2-3 --seed 41"),
                 "12.5 autograder points");
  CHECK(shell(0, "mkdir source; cd source; cmake -E tar xf ../a.zip; LC_ALL=C ls") ==
        "course\nkernel-clinic.json\nmarks.yaml\nrun_autograder\nsetup.sh\n");
  shell(0, "test -x source/run_autograder -a -x source/setup.sh -a ! -x source/marks.yaml");

  const Autograder loaded = load_autograder(folder.path() / "source");
  CHECK(loaded.settings.seed == 41);
  CHECK(loaded.settings.time < std::chrono::minutes(10));
  CHECK(loaded.scheme.weights == std::vector{10.0, 2.5});
  CHECK(loaded.scheme.lessons.at(0).number() == "02");
}

TEST_CASE_FIXTURE(GradescopeShell, "the autograder's zip gives no solution away") {
  gradescope(0, "--out a.zip");
  const auto files = zipped("a.zip");
  for (const auto& file : files) {
    for (const char* word : {"solutions/", "fix.patch", "repairs", "README", "tests/", ".svg"}) {
      CHECK_MESSAGE(file.first.find(word) == std::string::npos, file.first);
    }
  }
  for (const grader::Lesson& lesson : grader::load_lessons(grader::installation().source)) {
    INFO(lesson.name);
    CHECK(files.at("course/lessons/" + lesson.name + "/kernel.cu") ==
          grader::Starter(lesson).text());
    const std::string solution = report::read_file(lesson.solution_file).value();
    for (const auto& file : files) {
      CHECK_MESSAGE(file.second.find(solution) == std::string::npos, file.first);
    }
  }
}

TEST_CASE_FIXTURE(GradescopeShell, "an autograder keeps its seed, and replaces no other file") {
  gradescope(0, "--out a.zip --lessons 1");
  gradescope(0, "--out b.zip --lessons 1");
  const auto seed = autograder_seed(folder.path() / "a.zip");
  CHECK(seed.value() != autograder_seed(folder.path() / "b.zip").value());
  gradescope(0, "--out a.zip --lessons 2");
  CHECK(autograder_seed(folder.path() / "a.zip") == seed);

  write_zip(folder.path() / "class.zip", {{"ada/kernel.cu", "work"}});
  CHECK_MENTIONS(gradescope(2, "--out class.zip"), "not an autograder's zip");
  CHECK(zipped("class.zip").at("ada/kernel.cu") == "work");
}

TEST_CASE_FIXTURE(GradescopeShell, "lessons that may not fit the time-out are warned of") {
  CHECK_MENTIONS(gradescope(0, "--out a.zip --lessons 1-12 --minutes 2"), "may need 4");
  CHECK_OMITS(gradescope(0, "--out a.zip --lessons 1-12"), "warning");
}

TEST_CASE_FIXTURE(SampleAutograder, "results.json has one test for each lesson") {
  hand_in("01_first", testing::kRightAdd);
  hand_in("02_second", testing::wrong_add());
  autograder.settings.visibility = "after_due_date";
  const nlohmann::json json = grade();
  CHECK(json["score"] == 10);
  CHECK(json.dump().find("987654321") == std::string::npos);
  const nlohmann::json& tests = json["tests"];
  REQUIRE(tests.size() == 3);
  CHECK(tests[0]["number"] == "01");
  CHECK(tests[0]["name"] == "A sample");
  CHECK_MENTIONS(tests[0]["output"].get<std::string>(), "shapes");
  CHECK_MENTIONS(tests[1]["output"].get<std::string>(), "starter");
  CHECK_MENTIONS(tests[2]["output"].get<std::string>(), "No file");
  for (std::size_t i = 0; i < tests.size(); ++i) {
    CHECK(tests[i]["score"] == (i == 0 ? 10 : 0));
    CHECK(tests[i]["max_score"] == 10);
    CHECK(tests[i]["status"] == (i == 0 ? "passed" : "failed"));
    CHECK(tests[i]["visibility"] == "after_due_date");
  }
}

TEST_CASE_FIXTURE(SampleAutograder, "a lesson that the time does not reach has no score") {
  hand_in("01_first", testing::kRightAdd);
  autograder.settings.time = {};
  const nlohmann::json json = grade();
  CHECK_FALSE(json["tests"][0].contains("score"));
  CHECK_MENTIONS(json["output"].get<std::string>(), "not a zero");
  REQUIRE(json["tests"].size() == 4);
  CHECK(json["tests"][3]["visibility"] == "hidden");
  CHECK_MENTIONS(json["tests"][3]["output"].get<std::string>(), "01_first");
}

TEST_CASE_FIXTURE(SampleAutograder, "a file that cannot be placed is explained, as plain text") {
  grader::replace_file(submission / "<b>mine\x1b.cu", "int main() {}\n");
  const nlohmann::json json = grade();
  CHECK(json["output_format"] == "text");
  CHECK_MENTIONS(json["output"].get<std::string>(), "<b>mine\\x1b.cu");
  CHECK_FALSE(json["tests"][0].contains("score"));
}

TEST_CASE_FIXTURE(SampleAutograder, "a machine that can grade nothing leaves no results") {
  hand_in("01_first", testing::kRightAdd);
  grader::replace_file(results, "{}");
  problems::Problem starved = *autograder.scheme.lessons[0].problem;
  starved.reference = [](const auto&, const auto&) -> std::vector<problems::Expected> {
    throw std::bad_alloc();
  };
  autograder.scheme.lessons[0].problem = &starved;
  CHECK_THROWS_WITH(grade_submission(autograder, sandbox(), submission, results),
                    doctest::Contains("no file could be graded"));
  CHECK_FALSE(std::filesystem::exists(results));
}

TEST_CASE_FIXTURE(SampleAutograder, "the trial grading wants each starter's own failure") {
  autograder.scheme = load_scheme(autograder.course, std::nullopt, "1");
  CHECK_NOTHROW(grade_trial_submission(autograder, sandbox()));
  autograder.scheme.lessons[0].starter_finding = report::Kind::shared_race;
  CHECK_THROWS_WITH(grade_trial_submission(autograder, sandbox()),
                    doctest::Contains("must fail the result stage with shared-race"));
}

}  // namespace
}  // namespace clinic::classroom
