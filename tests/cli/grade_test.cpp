// `clinic grade` on a small class, from the first run to a late change of the marks.
#include <fmt/format.h>

#include "cli/shell.hpp"
#include "support/sample_lesson.hpp"

namespace clinic::testing {
namespace {

struct SmallClass : Shell {
  // It covers 64 of the 100 cells, and so fails at `memory`.
  std::string starter = replaced(kRightAdd, "(count + 63) / 64", "1");

  SmallClass() {
    for (const std::string name : {"01_first", "02_second"}) {
      const auto lesson = folder.path() / "course/lessons" / name;
      grader::replace_file(lesson / "lesson.yaml",
                           replaced(kAddManifest, "result, finding: wrong-result",
                                    "memory, finding: uninitialized"));
      grader::replace_file(lesson / "kernel.cu", starter);
      grader::replace_file(folder.path() / "course/starters" / (name + ".txt"), starter);
    }
  }

  void hand_in(const std::string& student, const std::string& text,
               const char* file = "lessons/01_first/kernel.cu") const {
    grader::replace_file(folder.path() / "class" / student / file, text);
  }

  // In `line`, $GRADE is the command.
  std::string run(int status, const std::string& line) const {
    return shell(status,
                 "export CLINIC_COURSE=course GRADE='clinic grade class --out out'; " + line);
  }

  // "ada=10 bob=null "
  [[nodiscard]] std::string scores() const {
    std::string scores;
    const nlohmann::json grades = json_of("out/grades.json");
    for (const nlohmann::json& student : grades.at("students")) {
      const nlohmann::json& score = student.at("score");
      scores += fmt::format("{}={} ", student.at("name").get<std::string>(),
                            score.is_null() ? "null" : fmt::format("{:g}", score.get<double>()));
    }
    return scores;
  }
};

TEST_CASE_FIXTURE(SmallClass, "a class is graded, killed, resumed and settled") {
  hand_in("right", kRightAdd);
  hand_in("right", starter, "lessons/02_second/kernel.cu");
  hand_in("twin", "\xEF\xBB\xBF" + replaced(kRightAdd, "\n", "\r\n"));
  hand_in("cosmetic", starter + "// Done.\n");
  hand_in("hollow", replaced(kRightAdd, "a[i] + b[i]", "0"));
  hand_in("wrong", wrong_add());
  hand_in("untouched", replaced(starter, "\n", "\r\n"));
  hand_in("unclear", "__global__ void mine() {}\n", "homework.cu");

  CHECK_MENTIONS(
      run(137,
          "TMPDIR=$PWD $GRADE --jobs 1 & until ls out/.grading/verdicts/* | grep -qv partial; do "
          "kill -0 $! || exit; sleep 0.02; done 2>/dev/null; kill -9 $!; wait $!"),
      "Grading 4 files");
  const std::string resumed = run(3, "$GRADE");
  CHECK_MENTIONS(resumed, "Grading 3 files");
  CHECK_MENTIONS(resumed, "unclear/homework.cu");
  check_fits_terminal(resumed);
  CHECK(scores() == "cosmetic=0 hollow=0 right=10 twin=10 unclear=null untouched=0 wrong=2.22 ");
  run(1, "grep -rF -e \"$PWD\" -e /clinic- out/grades.json out/.grading/verdicts");
  const std::string first = text_of("out/grades.json");

  // A verdict that cannot be stored is the machine's failure.
  const std::string entry = "entry=$(cat entry); ";
  run(0, "grep -rl uninitialized out/.grading/verdicts >entry");
  CHECK_MENTIONS(run(3, entry + "rm $entry; mkdir $entry; $GRADE"), "the grading machine failed");
  CHECK_MENTIONS(scores(), "cosmetic=null");
  CHECK_MENTIONS(run(3, entry + "rmdir $entry; $GRADE"), "Grading 1 file");
  CHECK(text_of("out/grades.json") == first);

  hand_in("late", kRightAdd);
  const std::string marks = "printf 'weights: {01: 90}\\nby_hand: {%s: {1-2: 4}}' >marks.yaml ";
  CHECK_MENTIONS(run(2, marks + "uncler; $GRADE --marks marks.yaml"), "did you mean unclear?");
  CHECK_MENTIONS(run(0, marks + "unclear; $GRADE --marks marks.yaml"), "No file needs grading");
  CHECK(scores() == "cosmetic=0 hollow=0 late=90 right=90 twin=90 unclear=8 untouched=0 wrong=20 ");
}

TEST_CASE_FIXTURE(SmallClass, "grade refuses what it cannot do safely, and keeps names as text") {
  hand_in("Eve\x1b[2J", "__global__ void mine() {}\n", "homework.cu");
  CHECK_MENTIONS(run(2, "clinic grade none --out out"), "there is no folder or zip none");
  CHECK_MENTIONS(run(2, "clinic grade class --out course"), "holds something other");
  CHECK_MENTIONS(run(2, "$GRADE --seed=-1"), "not a whole number");
  run(2, "$GRADE --jobs 0");
  run(1, "test -e out");
  CHECK_OMITS(run(3, "$GRADE --seed 010"), "\x1b");
  CHECK_MENTIONS(run(2, "$GRADE --seed 11"), "with the seed 10;");
}

TEST_CASE_FIXTURE(SmallClass, "what submit packs is graded from Moodle's zip into its worksheet") {
  grader::write_file(folder.path() / "course/lessons/01_first/kernel.cu", kRightAdd);
  grader::write_file(folder.path() / "sheet.csv",
                     "Identifier,Full name,Grade,Maximum Grade,Open\n"
                     "Participant 5,Ada,,60.00,Yes\nParticipant 6,Bo,,60.00,Yes\n");
  run(0,
      "clinic submit --out Ada_5_assignsubmission_file/work.zip && cmake -E tar cf moodle.zip "
      "--format=zip Ada_5_*");
  CHECK_MENTIONS(run(2, "clinic grade moodle.zip --out out --worksheet moodle.zip"),
                 "cannot fill in the worksheet");
  run(1, "test -e out");
  CHECK_MENTIONS(run(0, "clinic grade moodle.zip --out out --worksheet sheet.csv"), "(Bo)");
  CHECK(scores() == "Ada=10 ");
  CHECK(text_of("out/moodle.csv") == replaced(text_of("sheet.csv"), "Ada,", "Ada,30"));
}

TEST_CASE_FIXTURE(SmallClass, "a job on another cluster is awaited and cancelled there") {
  hand_in("ada", kRightAdd);
  run(0, R"(mkdir bin; for tool in sbatch squeue scancel; do
              printf '#!/bin/sh\necho "$*" >%s.called\n' $tool >bin/$tool; done; chmod +x bin/*)");
  for (const std::string grade :
       {"SBATCH_CLUSTERS=near $GRADE --sbatch=--clusters=far", "$GRADE --sbatch=-M --sbatch=far",
        "SBATCH_CLUSTERS=far $GRADE"}) {
    run(3, "rm -f *.called; PATH=$PWD/bin:$PATH; " + grade + " --slurm 1");
    CHECK_MENTIONS(text_of("squeue.called"), "--clusters=far");
    CHECK_MENTIONS(text_of("scancel.called"), "--clusters=far");
  }
}

}  // namespace
}  // namespace clinic::testing
