#include "grader/classroom/marking/marking.hpp"

#include "classroom/handing_in.hpp"
#include "grader/classroom/reports/wording.hpp"
#include "support/sample_lesson.hpp"

namespace clinic::testing {
namespace {

TEST_CASE_FIXTURE(Intake, "a starter earns 0 only if no other file could be its lesson's work") {
  const auto course = scratch.path() / "course";
  Uploads starters;
  lessons.clear();
  for (const std::string name : {"01_first", "02_second"}) {
    lessons.push_back(add_sample_lesson(course, name));
    std::filesystem::remove(lessons.back().solution_file);
    grader::replace_file(lessons.back().starter_file, wrong_add());
    starters.push_back({"lessons/" + name + "/kernel.cu", wrong_add()});
  }
  const classroom::Scheme scheme = classroom::load_scheme(lessons, {}, {});
  const classroom::Results results(scratch.path(), 1, lessons);
  const auto states_with = [&](const std::string& path, const std::string& text) {
    Uploads files = starters;
    files.push_back({path, text});
    roster = classroom::collect(as_zip(under("ada/", files)), lessons, lessons,
                                classroom::Results::texts_in(scratch.path()));
    const auto marks = classroom::Marking(scheme, roster, results).gradebook({}).marks.at(0);
    return fmt::format("{} {}", spelling(marks.at(0).state), spelling(marks.at(1).state));
  };
  for (const char* path : {"lessons/01_first/fixed.cu", "lesson1.cu", "01.cpp"}) {
    CHECK_MESSAGE(states_with(path, kRightAdd) == "not_graded untouched", path);
  }
  CHECK(states_with("homework.cu", kRightAdd) == "not_graded not_graded");
  CHECK(states_with("homework.cu", std::string("m\0a\0t\0r\0i\0x\0_\0a\0d\0d\0", 20)) ==
        "not_graded not_graded");
  CHECK(states_with("work.zip", "damaged") == "not_graded not_graded");
  CHECK(states_with("02.rar", "") == "untouched not_graded");

  const std::string stray = "__global__ void my_matrix_add() {}";
  CHECK(states_with("hello.cu", stray) == "untouched untouched");
  CHECK(states_with("lessons/01_first/try.cu", stray) == "untouched untouched");
  CHECK(states_with("lessons/01_first/copy.cu", wrong_add()) == "untouched untouched");
  CHECK(states_with("lessons/01_first/kernel.saved-1.cu", kRightAdd) == "untouched untouched");
}

}  // namespace
}  // namespace clinic::testing
