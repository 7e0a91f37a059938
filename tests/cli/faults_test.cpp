// A fault of the machine gets a message, leaves nothing behind, and never becomes a verdict.
#include "cli/shell.hpp"
#include "grader/toolchain.hpp"
#include "support/sample_lesson.hpp"

using namespace clinic;
using namespace clinic::grader;

namespace {

// A course whose one lesson is right, in $KERNEL. Every line must leave TMPDIR empty.
struct Machine : testing::Shell {
  Lesson lesson = testing::add_sample_lesson(folder.path() / "course", "01_first");

  Machine() {
    write_file(lesson.student_file, testing::kRightAdd);
    std::filesystem::create_directory(folder.path() / "tmp");
  }

  std::string run(int status, const std::string& line) const {
    write_file(folder.path() / "line", line);
    std::string output = shell(status,
                               "export CLINIC_COURSE=$PWD/course TMPDIR=$PWD/tmp "
                               "CUDA_VISIBLE_DEVICES= KERNEL=course/lessons/01_first/kernel.cu"
                               "; bash line");
    CHECK_MESSAGE(std::filesystem::is_empty(folder.path() / "tmp"), line);
    return output;
  }

  // Where the line may mount a disk of its own.
  std::string run_mounting(int status, const std::string& line) const {
    write_file(folder.path() / "mounting", line);
    return run(status, "unshare --map-root-user --mount bash mounting");
  }

  void start_with(const std::string& code) const {
    write_file(lesson.student_file, "#include <csignal>\n#include <unistd.h>\n" +
                                        testing::replaced(testing::kRightAdd, "// BEFORE", code));
  }
};

}  // namespace

TEST_CASE_FIXTURE(Machine, "Ctrl-C during a compile or a trial ends every process") {
  start_with("pause();");
  for (const std::string process : {"cudafe++", "program"}) {
    CHECK_MENTIONS(run(130, R"sh(
      working() { for p in $(find /proc/[0-9]*/cwd -lname "$TMPDIR/*"); do cat ${p%cwd}comm; done; }
      clinic check 1 & until working 2>&- | grep -qF )sh" +
                                process + R"sh(; do :; done
      kill -INT $!; wait $!; status=$?
      for _ in {1..100}; do [[ $(working 2>&-) ]] || exit $status; sleep 0.1; done)sh"),
                   "clinic: interrupted");
  }
}

TEST_CASE_FIXTURE(Machine, "a closed pipe ends a command quietly, and nohup holds") {
  CHECK(run(141, "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; clinic doctor >&4").empty());
  start_with("kill(getppid(), SIGHUP);");
  CHECK_MENTIONS(run(0, "nohup clinic check 1"), "PASSED");
}

TEST_CASE_FIXTURE(Machine, "a trial that is killed, or cannot start, is not the student's crash") {
  start_with(R"(if (getenv("SHORT_OF_MEMORY")) raise(SIGKILL);)");
  CHECK_MENTIONS(run(2, "SHORT_OF_MEMORY=1 clinic check 1"), "ended from outside");
  CHECK_MENTIONS(run(2, "ulimit -v 4000000; clinic check 1"), "even a small, correct program");
  CHECK_MENTIONS(run(0, "clinic check 1"), "PASSED");
}

TEST_CASE_FIXTURE(Machine, "a compiler that is broken does not blame the source") {
  // As after an upgrade of g++ that nvcc cannot follow.
  CHECK_MENTIONS(
      run(2, "mkdir new; echo 'later syntax;' >new/cstdio; CPATH=$PWD/new clinic check 1"),
      "even a small, correct program");
}

TEST_CASE_FIXTURE(Machine, "a full temporary folder is named, even if it fills during a trial") {
  start_with(R"(if (getenv("FILL") && system("cat /dev/zero >../filler 2>&-")) {})");
  CHECK_MENTIONS(run_mounting(2, "mount -t tmpfs -o size=1m none tmp; clinic check 1"),
                 "name another folder in TMPDIR");
  CHECK_MENTIONS(run_mounting(2, "mount -t tmpfs -o size=48m none tmp; FILL=1 clinic check 1"),
                 "name another folder in TMPDIR");
  CHECK_MENTIONS(run(2, "TMPDIR=absent clinic check 1"), "cannot make a folder in TMPDIR");
  CHECK_MENTIONS(run(0, "clinic check 1"), "PASSED");
}

TEST_CASE_FIXTURE(Machine, "a full or read-only course keeps the student's work and its verdict") {
  const std::string output = run_mounting(0, R"(
    set -e; mv course real; mkdir course; mount -t tmpfs -o size=256k none course; cp -r real/* course
    echo '// A fault' >>$KERNEL; clinic starters --record; echo '// My work' >>$KERNEL
    cat /dev/zero >course/filler || true
    clinic check 1
    clinic reset 1 || echo "status $?"
    tail -n 1 $KERNEL; ls course/lessons/01_first
    mount -o remount,bind,ro course; clinic)");
  CHECK_MENTIONS(output, "PASSED");
  CHECK_MENTIONS(output, "progress: No space left on device");
  CHECK_MENTIONS(output, "nothing was reset");
  CHECK_MENTIONS(output, "status 2\n// My work\nkernel.cu\nlesson.yaml\n");
  CHECK_MENTIONS(output, "progress: Read-only file system");
}

TEST_CASE_FIXTURE(Machine, "two clinics at once, damage and a full output lose no verdict") {
  run(0, "clinic check 1 >one & clinic check 1 >two && wait $! && cmp one two");
  CHECK_MENTIONS(run(0, "clinic list"), "1 of 1");
  CHECK_MENTIONS(run(2, "clinic list >/dev/full"), "cannot write");
  CHECK_MENTIONS(run(2, "clinic check 1 --json /dev/full"), "No space left on device");
  CHECK_MENTIONS(run(2, "clinic check 1 --html absent/page.html"), "cannot write");

  run(0, R"(cd course/.clinic; sed -i s/passed/failed/ cache/*
            printf 'kernel-clinic progress 1\0\0\0' >progress)");
  CHECK(run(0, "clinic check 1") == text_of("one"));
  CHECK_MENTIONS(run(0, "clinic list"), "1 of 1");
}

TEST_CASE_FIXTURE(Machine, "a source past the limit is refused unread") {
  CHECK_MENTIONS(run(2, "truncate -s 1G $KERNEL; clinic check 1"), "the limit for a source file");
  CHECK_MENTIONS(run(0, "clinic list"), "0 of 1");
}

TEST_CASE_FIXTURE(Machine, "a GPU that cannot be used is skipped, with the reason") {
  run(0, "'" + toolchain().host_compiler.string() +
             R"(' -shared -fPIC "$SAMPLES/mock_driver.cpp" -o libcuda.so.1)");
  const auto with = [&](const std::string& state, int status, const std::string& command) {
    return run(status,
               "MOCK_GPU=" + state + " LD_LIBRARY_PATH=$PWD:$LD_LIBRARY_PATH clinic " + command);
  };
  // One cache serves them all, so each reason also shows that the one before was not kept.
  for (const auto& [state, reason] : {std::pair{"old", "too old: it supports CUDA 11"},
                                      {"mismatched", "the kernel module differs"},
                                      {"busy", "the GPU is busy"},
                                      {"full", "other programs have filled it"},
                                      {"tight", "it has 1 MiB free"}}) {
    with(state, 0, "check 1 --json verdict.json");
    const auto stage = json_of("verdict.json")["stages"][7];
    CHECK(stage["status"] == "skipped");
    CHECK_MENTIONS(stage["detail"].get<std::string>(), reason);
    CHECK_MENTIONS(with(state, 3, "bench"), reason);
  }
  CHECK_MENTIONS(with("busy", 2, "check 1 --backend gpu"), "the GPU is busy");
  CHECK_MENTIONS(with("full", 0, "doctor"), "not used: the GPU is out of memory");
  CHECK_MENTIONS(with("idle", 0, "check 1 --json -"), "correct program fails on this GPU");
}
