#include "report/terminal.hpp"

#include "grader/files.hpp"
#include "report/text.hpp"
#include "support/text.hpp"

using namespace clinic;
using namespace clinic::report;

namespace {

std::string render_race(const std::string& source, const std::string& label, bool colour = false) {
  const grader::ScratchFolder folder;
  const std::string file = folder.path() / "reverse.cu";
  grader::write_file(file, source);
  return Terminal(colour, folder.path())
      .render(Finding{.kind = Kind::shared_race,
                      .message = "`tile[31]` is written and read",
                      .locations = {{file, 2, "thread 32 reads"}, {file, 1, label}},
                      .notes = {"first seen in " + file},
                      .help = "wait"});
}

constexpr const char* kRacySource = "  tile[t] = in[t];\n  out[t] = tile[63 - t];\n";

}  // namespace

TEST_CASE("a finding shows its source lines in order, each with its label") {
  CHECK(render_race(kRacySource, "thread 31 writes") ==
        "error[shared-race]: `tile[31]` is written and read\n"
        " --> reverse.cu:2\n"
        "1 | tile[t] = in[t];        thread 31 writes\n"
        "2 | out[t] = tile[63 - t];  thread 32 reads\n"
        "note: first seen in reverse.cu\n"
        "help: wait\n");
}

TEST_CASE("a file with CRLF and a byte order mark is shown as the clean one is") {
  const std::string saved = "\xEF\xBB\xBF" + testing::replaced(kRacySource, "\n", "\r\n");
  CHECK(render_race(saved, "writes") == render_race(kRacySource, "writes"));
}

TEST_CASE("long lines and labels stay within 80 columns") {
  for (std::size_t length = 1; length < 400; length += 7) {
    const std::string source = std::string(length, 'x') + "\n" + std::string(length, ' ') + "y\n";
    const std::string text = render_race(source, std::string(400 - length, 'l') + " end");
    CHECK_MENTIONS(text, "end\n");
    for (const std::string& line : split_lines(text)) REQUIRE(width(line) <= 80);
  }
}

TEST_CASE("escape sequences come only from the renderer, and only in colour") {
  CHECK_OMITS(render_race("\x1b[2J\n\x1b]0;title\a\n", "\x1b[1A"), "\x1b");
  CHECK_MENTIONS(render_race(kRacySource, "writes", true), "\x1b[1;31merror[shared-race]\x1b[0m");
}

TEST_CASE("a location outside its file, or in none, still shows its label") {
  CHECK_MENTIONS(render_race("", "thread 31 writes"), "thread 31 writes");
}

TEST_CASE("a verdict ends with its stages and its outcome") {
  Verdict verdict{.lesson = "01_a",
                  .file = "/course/kernel.cu",
                  .stages = {{Stage::build, Status::passed}, {Stage::gpu, Status::skipped, "none"}},
                  .output = "PASSED\x1b[0m"};
  const Terminal terminal(false, "/course");
  CHECK(terminal.render(verdict).ends_with(
      "  | PASSED\\x1b[0m\n\n  build       passed\n  gpu         skipped  none\n\n"
      "PASSED: kernel.cu\n"));
  verdict.judged = false;
  CHECK(terminal.render(verdict).ends_with("NOT JUDGED: kernel.cu\n"));
  verdict.stages[0].status = Status::failed;
  CHECK(terminal.render(verdict).ends_with("FAILED: kernel.cu stops at `build`\n"));
}

TEST_CASE("a long line of output hangs under its own start") {
  const std::string word(50, 'x');
  CHECK(Terminal(false, "").evidence({.output = "  " + word + ' ' + word + "\nnext"}) ==
        "The program printed:\n  |   " + word + "\n  |       " + word + "\n  | next\n\n");
}
