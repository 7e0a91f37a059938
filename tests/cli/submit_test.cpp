#include <doctest/doctest.h>

#include "cli/course.hpp"
#include "report/text.hpp"

TEST_CASE("submit packs the lessons' files, with no solutions at hand, and says which are solved") {
  using namespace clinic;
  const testing::Course course;
  const std::filesystem::path& folder = course.folder.path();
  std::filesystem::remove_all(folder / "solutions");
  grader::write_file(course.first.student_file, "mine\n");
  grader::replace_file(course.progress, "01_first " + grader::digest("mine\n") + "\n");
  grader::write_file(folder / "lessons/02_second/parts.cuh", "");
  grader::write_file(folder / "lessons/02_second/kernel.saved-1.cu", "");

  const std::string said = course.clinic(0, {"submit"});
  CHECK_MENTIONS(said, "01_first                 solved\n  02_second                not solved\n");
  CHECK_MENTIONS(said, "parts.cuh is left out");
  CHECK_OMITS(said, "saved");
  CHECK_MENTIONS(said, "submission.zip holds 2 lessons, 1 solved");
  const grader::ProcessResult unpacked =
      grader::run_process({.arguments = {grader::installation().ctest.parent_path() / "cmake", "-E",
                                         "tar", "xf", "../submission.zip"},
                           .folder = folder / ".clinic"});
  CHECK(unpacked.succeeded());
  CHECK(report::read_file(folder / ".clinic/lessons/01_first/kernel.cu") == "mine\n");
  CHECK(report::read_file(folder / ".clinic/lessons/02_second/kernel.cu") == testing::wrong_add());

  CHECK_MENTIONS(course.clinic(0, {"submit", "2,second"}), "holds 1 lesson, 0 solved");
  CHECK_OMITS(report::read_file(folder / "submission.zip").value(), "01_first");
  std::filesystem::remove(course.first.student_file);
  CHECK_MENTIONS(course.clinic(0, {"submit"}), "left out: its kernel.cu cannot be read");
  CHECK_MENTIONS(course.clinic(2, {"submit", "1"}), "cannot read");
}

TEST_CASE("submit overwrites nothing but its own zip") {
  using namespace clinic;
  const testing::Course course;
  const std::filesystem::path& folder = course.folder.path();
  grader::write_file(folder / "notes.zip", "precious");
  CHECK(grader::run_process(
            {.arguments = {grader::installation().ctest.parent_path() / "cmake", "-E", "tar", "cf",
                           "own.zip", "--format=zip", "lessons/01_first/kernel.cu"},
             .folder = folder})
            .succeeded());
  std::filesystem::create_symlink("notes.zip", folder / "link.zip");
  for (const char* name : {"notes.zip", "own.zip", "link.zip", "lessons/01_first/kernel.cu"}) {
    const auto before = report::read_file(folder / name);
    CHECK_MENTIONS(course.clinic(2, {"submit", "--out", name}), "--out");
    CHECK(report::read_file(folder / name) == before);
  }
  CHECK_MENTIONS(course.clinic(2, {"submit", "7"}), "there is no lesson");
  CHECK_FALSE(exists(folder / "submission.zip"));
}
