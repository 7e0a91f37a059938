#include "grader/process.hpp"

#include <thread>

#include "grader/files.hpp"
#include "support/text.hpp"

using namespace clinic;
using namespace clinic::grader;

namespace {

ProcessResult run_shell(const std::string& script, const Limits& limits = {}) {
  const ScratchFolder folder;
  return run_process(
      {.arguments = {"bash", "-c", script}, .folder = folder.path(), .limits = limits});
}

// A process that has been killed may take a moment to go, and may then wait to be reaped.
bool is_soon_gone(const std::string& pid) {
  for (int attempt = 0; attempt < 500; ++attempt) {
    const ProcessResult status = run_process({.arguments = {"cat", "/proc/" + pid + "/stat"}});
    if (!status.succeeded() || status.output.find(") Z ") != std::string::npos) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

}  // namespace

TEST_CASE("a process gives its output and its status, and has no input") {
  const ProcessResult result = run_shell("echo out; echo err >&2; cat; exit 7");
  CHECK(result.ending == Ending::exited);
  CHECK(result.code == 7);
  CHECK(result.output == "out\nerr\n");
  CHECK(run_shell("kill -SEGV $$").ending == Ending::signalled);
}

TEST_CASE("arguments and variables arrive as they are") {
  CHECK(run_process({.arguments = {"printf", "%s", "$(echo a) `b`"}}).output == "$(echo a) `b`");
  CHECK(run_process({.arguments = {"bash", "-c", "echo $ADDED ${HOME-unset}"},
                     .environment = {{"ADDED", "yes"}, {"HOME", std::nullopt}}})
            .output == "yes unset\n");
  CHECK_THROWS_AS(run_process({.arguments = {"./no-such-program"}}), std::system_error);
}

TEST_CASE("each limit stops a process") {
  CHECK(run_shell("while :; do :; done", {.seconds = 1}).ending == Ending::out_of_time);
  CHECK(run_shell("exec sleep 600", {.seconds = 1}).ending == Ending::out_of_time);
  CHECK(run_shell("x=0123456789; for i in {1..24}; do x=$x$x; done; while :; do :; done",
                  {.memory_bytes = 50 << 20})
            .ending == Ending::out_of_memory);
  CHECK(run_shell("exec yes >file", {.file_bytes = 1 << 20}).ending == Ending::too_much_output);
  const ProcessResult flood = run_shell("yes", {.output_bytes = 4 << 20});
  CHECK(flood.ending == Ending::too_much_output);
  CHECK(flood.output.size() == 1 << 20);
}

TEST_CASE("a process's children end with it") {
  const ProcessResult result = run_shell("sleep 600 & printf $!");
  REQUIRE(result.succeeded());
  CHECK(is_soon_gone(result.output));
}

TEST_CASE("a file that cannot be replaced leaves no part behind") {
  const ScratchFolder folder;
  replace_file(folder.path() / "taken/file", "");
  CHECK_THROWS_AS(replace_file(folder.path() / "taken", "text"), std::system_error);
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a process can be cancelled") {
  std::stop_source stop;
  stop.request_stop();
  CHECK_THROWS_AS(run_process({.arguments = {"sleep", "600"}}, stop.get_token()), Cancelled);
}

TEST_CASE("the digest is FNV-1a, on which stored progress depends") {
  CHECK(digest("") == "6c62272e07bb014262b821756295c58d");
  CHECK(digest("a") == "d228cb696f1a8caf78912b704e4a8964");
}
