// Where the students lie within the input.
#include "classroom/handing_in.hpp"

namespace clinic::testing {
namespace {

TEST_CASE_FIXTURE(Intake, "a section's folder is no student") {
  for (const char* around : {"", "download/"}) {
    CHECK(read_both(under(around, {{"Monday/ada/03.cu", "a"},
                                   {"Monday/bo/lessons/03_sizeof_pointer/kernel.cu", "b"},
                                   {"Monday/cy/"},
                                   {"Friday/di/03.cu", "d"},
                                   {"Friday/ed.zip", classroom::zip_bytes({{"03.cu", "e"}})}})) ==
          "ada: 03=a; bo: 03=b; cy:; di: 03=d; ed: 03=e");
  }
  CHECK(read_both({{"Section 01/ada/03.cu", "a"},
                   {"Section 01/bo/01.cu", "b"},
                   {"north/sec-B/ada/01.cu", "c"},
                   {"Section 03/"},
                   {"late_ed/03.cu", "e"}}) ==
        "Section 01/ada: 03=a; bo: 01=b; late_ed: 03=e; north/sec-B/ada: 01=c");
  CHECK(read_both({{"x/ada_7_90_03.cu", "a"}, {"x/bo_8_91_03.cu", "b"}, {"cy/03.cu", "c"}}) ==
        "ada#7: 03=a; bo#8: 03=b; cy: 03=c");
  CHECK(roster.platform == classroom::Platform::canvas);
  CHECK_THROWS_WITH(
      read(as_zip({{"sec1/ada_7_90_03.cu"}, {"sec2/Bo_8_assignsubmission_file/03.cu"}})),
      doctest::Contains("both Canvas's and Moodle's"));

  const auto folder = as_folder({{"sec1/ada/03.cu", "a"}});
  create_directory_symlink(folder / "sec1", folder / "sec2");
  CHECK(read(folder) == "ada: 03=a; sec2: ?sec2");
}

TEST_CASE_FIXTURE(Intake, "a student's work may be spread over the assignments' folders") {
  CHECK(read_both({{"hw1/ada/01.cu", "a"}, {"hw1/bo/01.cu", "b"}, {"hw2/ada/03.cu", "c"}}) ==
        "ada: 01=a 03=c; bo: 01=b");
  CHECK(read_both({{"01_copy_direction/ada.cu", "a"},
                   {"01_copy_direction/bo.cu", "b"},
                   {"Lesson 3/bo.cu", "c"}}) == "ada: 01=a; bo: 01=b 03=c");
}

TEST_CASE_FIXTURE(Intake, "students' own subfolders are no students") {
  CHECK(read_both({{"a/red/01.cu", "1"},
                   {"a/green/03.cu", "2"},
                   {"b/tea/01.cu", "3"},
                   {"b/jam/03.cu", "4"}}) == "a: 01=1 03=2; b: 01=3 03=4");
  for (const auto& names :
       {std::array{"red", "green", "red", "green"}, {"first try", "final", "v1", "v2"}}) {
    CHECK(read_both({{fmt::format("a/{}/03.cu", names[0]), "1"},
                     {fmt::format("a/{}/03.cu", names[1]), "1"},
                     {fmt::format("b/{}/03.cu", names[2]), "2"},
                     {fmt::format("b/{}/03.cu", names[3]), "2"}}) == "a: 03=1; b: 03=2");
  }
  CHECK(read_both({{"section1/03.cu", "a"}, {"section2_bo/red/03.cu", "b"}}) ==
        "section1: 03=a; section2_bo: 03=b");
}

TEST_CASE_FIXTURE(Intake, "loose files that are named after students are a class") {
  CHECK(read_both({{"ada_03.cu", "a"}, {"ada_lesson1_final.cu", "b"}, {"03-Bo Li.cu", "c"}}) ==
        "Bo Li: 03=c; ada: 01=b 03=a");
  CHECK(read_both({{"ada.cu"}, {"bo.cu"}}) == "ada: ?ada.cu; bo: ?bo.cu");
  CHECK(read_both({{"ada_01.cu", "a"}, {"pointers_03.cu", "b"}}) == "class: 01=a 03=b");
  wanted = {lessons[1]};
  for (const std::string around : {"", "cs101/"}) {
    CHECK(read_both(under(around, {{"ada.cu", "a"}, {"bo (1).cu", "b"}, {"cy/kernel.cu", "c"}})) ==
          "ada: 03=a; bo: 03=b; cy: 03=c");
  }
  CHECK(read_both({{"ada.cu", "a"}, {"bo.cu", "b"}, {"cy.cpp"}, {"solution.cu"}}) ==
        "ada: 03=a; bo: 03=b; nobody's ?cy.cpp ?solution.cu");
  CHECK(read_both({{"s_01.cu", "a"}, {"s_10.cu", "b"}, {"s_11.cu", "c"}}) ==
        "s_01: 03=a; s_10: 03=b; s_11: 03=c");
  CHECK(read_both({{"kernel.cu", "a"}, {"try.cu"}}) == "class: 03=a ?try.cu");
}

TEST_CASE_FIXTURE(Intake, "an earlier grading's folder is no student") {
  const Uploads output{
      {classroom::kGradingLock}, {".grading/texts/03.cu"}, {"feedback/ada.html"}, {"feedback.zip"}};
  for (const char* folder : {"out/", "grades/week 1/"}) {
    Uploads files = under(folder, output);
    files.push_back({"ada/03.cu", "a"});
    CHECK(read_both(files) == "ada: 03=a");
    files.back() = {"all.zip", classroom::zip_bytes({{"ada/03.cu", "a"}, {"bo/03.cu", "b"}})};
    CHECK(read(as_folder(files)) == "ada: 03=a; bo: 03=b");
  }
  CHECK(read_both({{"ada/.grading/lock"}, {"ada/03.cu", "a"}, {"bo/"}}) == "ada: 03=a; bo:");
}

TEST_CASE_FIXTURE(Intake, "the rest of a Canvas download shows where a name ends") {
  CHECK(read_both({{"team_101_4021_88310_03.cu", "a"},
                   {"team_7_4022_text.html"},
                   {"li_12_88290_2027_lesson3.cu", "b"},
                   {"wu_4023_88300_03.cu", "c"}}) ==
        "li#12: 03=b; team_101#4021: 03=a; team_7#4022: ?team_7_4022_text.html; wu#4023: 03=c");
  CHECK(read_both({{"team_101_4021_88310_03.cu", "a"}, {"team_102_4022_88311_03.cu", "b"}}) ==
        "team_101#4021: 03=a; team_102#4022: 03=b");
  CHECK(read_both({{"li_4021_88310_20271_03.cu", "a"}, {"wu_4022_88311_20272_03.cu", "b"}}) ==
        "li#4021: 03=a; wu#4022: 03=b");
}

}  // namespace
}  // namespace clinic::testing
