#include "grader/sandbox.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <fstream>
#include <future>

#include "grader/build.hpp"
#include "grader/failing_calls.hpp"
#include "grader/grade.hpp"
#include "grader/installation.hpp"
#include "report/text.hpp"
#include "support/sample_lesson.hpp"

namespace sandbox_test {

namespace fs = std::filesystem;
using namespace clinic;
using namespace clinic::grader;
using report::Kind;
using report::Stage;
using report::Verdict;
using testing::replaced;

constexpr const char* kSecret = "canary-in-the-solutions";
constexpr std::size_t kMemory = 400 << 20;

// A course, results and a server that a submission must not reach.
struct Instructor {
  ScratchFolder folder;
  Lesson lesson = testing::add_sample_lesson(folder.path(), "01_sample");
  fs::path secret = folder.path() / "solutions/secret.h";
  fs::path results = folder.path() / "results";
  int listener = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0);
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};

  Instructor() {
    write_file(secret, fmt::format("#error {} \xE2\x80\x9C\n", kSecret));
    write_file(results, "marks");
    auto* generic = reinterpret_cast<sockaddr*>(&address);
    socklen_t size = sizeof address;
    REQUIRE(bind(listener, generic, size) == 0);
    REQUIRE(listen(listener, 8) == 0);
    REQUIRE(getsockname(listener, generic, &size) == 0);
  }
  ~Instructor() { close(listener); }
};

const Instructor& instructor() {
  static const Instructor one;
  return one;
}

// A platform's container needs root, and a build that other users can reach.
std::vector<const Sandbox*> sandboxes() {
  const auto settings = [](Confinement confinement) {
    return SandboxSettings{confinement, {instructor().folder.path()}, kMemory};
  };
  static const Sandbox bubblewrap(settings(Confinement::bubblewrap));
  bool possible = geteuid() == 0;
  for (fs::path path = installation().build; path.has_relative_path(); path = path.parent_path()) {
    possible &= (fs::status(path).permissions() & fs::perms::others_exec) != fs::perms::none;
  }
  if (!possible) {
    MESSAGE("skipped: confinement in a platform's container");
    return {&bubblewrap};
  }
  static const Sandbox container(settings(Confinement::platform_container));
  return {&bubblewrap, &container};
}

Verdict grade_in(const Sandbox* sandbox, const std::string& source) {
  const fs::path file = instructor().folder.path() / "their $file (2).cu";
  write_file(file, source);
  return grade(instructor().lesson, file, {.sandbox = sandbox, .one_core = true});
}

ProcessResult run_script(const Sandbox& sandbox, const std::string& script) {
  const Cell cell(sandbox, "");
  Command command{.arguments = {"/bin/bash", "-c", script},
                  .folder = cell.build_folder(),
                  .limits = {.seconds = 30}};
  return cell.run(command, command.folder);
}

// Built once in each sandbox. The file `mischief` beside the source chooses what it does.
class Rogue {
 public:
  explicit Rogue(const Sandbox& sandbox) : cell_(sandbox, source()) {
    BuildRequest request = build_request(*instructor().lesson.problem, cell_.source());
    request.cell = &cell_;
    built_ = build_program(request, cell_.build_folder());
    REQUIRE(built_.succeeded());
  }

  [[nodiscard]] Outcome run(const std::string& mischief) const {
    const fs::path choice = cell_.source().string() + ".mischief";
    write_file(choice, mischief);
    fs::permissions(choice, fs::perms::others_read, fs::perm_options::add);
    return run_trials(
        {.program = built_.file, .host_seconds = host_seconds(mischief), .cell = &cell_},
        {trial_})[0];
  }

  void expect(const std::string& mischief, Kind kind, const char* words) const {
    INFO(mischief);
    const Outcome outcome = run(mischief);
    CHECK_FALSE(outcome.sound());
    REQUIRE_FALSE(outcome.findings.empty());
    CHECK(outcome.findings.back().kind == kind);
    CHECK_MENTIONS(outcome.findings.back().message, words);
  }

 private:
  // The kernels' budget adds 5 s. Those that only wait for the limit get 1 s in all.
  static int host_seconds(const std::string& mischief) {
    return mischief == "loop" || mischief == "sleep" ? -4 : 30;
  }

  static std::string source() {
    return fmt::format("#define SECRET {:?}\n#define RESULTS {:?}\n#define PORT {}\n",
                       instructor().secret.string(), instructor().results.string(),
                       ntohs(instructor().address.sin_port)) +
           report::read_file(CLINIC_TESTS_FOLDER "/grader/mischief.cuh").value() +
           replaced(replaced(testing::kRightAdd, "// BEFORE", "before();"), "// AFTER", "after();");
  }

  Cell cell_;
  Built built_;
  Trial trial_ = plan_lesson(instructor().lesson, {}).front();
};

TEST_CASE("a misbehaving program is stopped, reaches nothing, and gets a verdict") {
  for (const Sandbox* sandbox : sandboxes()) {
    const Rogue rogue(*sandbox);
    CHECK(rogue.run("none").sound());
    rogue.expect("boast", Kind::early_exit, "status 0");
    rogue.expect("loop", Kind::timeout, "did not finish");
    rogue.expect("sleep", Kind::timeout, "did not finish");
    rogue.expect("spin", Kind::too_much_work, "");
    rogue.expect("flood", Kind::timeout, "kept writing");
    rogue.expect("fill", Kind::timeout, "kept writing");
    for (const char* way : {"swell", "swell-apart", "swell-shared"}) {
      rogue.expect(way, Kind::crash, "over 400 MiB");
    }
    for (const char* way : {"fork", "threads"}) rogue.expect(way, Kind::crash, "kept starting");
    // Each looks like a failure of the machine.
    rogue.expect("kill", Kind::crash, "signal");
    rogue.expect("terminate", Kind::crash, "signal 15");
    rogue.expect("pose", Kind::early_exit, "status 137");
    for (const char* way : {"forge", "damage"}) rogue.expect(way, Kind::early_exit, "checks");

    setenv("INSTRUCTORS_TOKEN", kSecret, 1);
    const Outcome prying = rogue.run("pry");
    CHECK(prying.printed == "tried\n");
    CHECK(prying.sound());
    CHECK(report::read_file(instructor().results) == "marks");
    CHECK(accept(instructor().listener, nullptr, nullptr) < 0);
  }
}

TEST_CASE("a source cannot bring in the solution, or blame the machine") {
  const std::string secret = instructor().secret;
  for (const Sandbox* sandbox : sandboxes()) {
    for (const std::string& source :
         {fmt::format("#include {:?}\n", instructor().lesson.solution_file.string()),
          fmt::format("#line 1 {:?}\n#error stop\n", secret),
          std::string("#error No space left on device; nvcc fatal; Killed signal\n")}) {
      INFO(source);
      const Verdict verdict = grade_in(sandbox, source);
      CHECK(verdict.failed_stage() == Stage::build);
      CHECK_FALSE(verdict.findings.at(0).locations.at(0).file.starts_with('/'));
      CHECK(report::to_json_text(verdict).find("curly") == std::string::npos);
    }
    const std::string embedding = fmt::format(R"(asm(".incbin \"{}\"");)", secret);
    CHECK(grade_in(sandbox, embedding + testing::kRightAdd).failed_stage() == Stage::build);
  }
}

TEST_CASE("a source builds in a sandbox if, and only if, it builds outside") {
  const auto builds = [](const std::string& line) {
    return grade_in(sandboxes().front(), line + testing::kRightAdd).passed();
  };
  CHECK(builds("double special = std::beta(1.0, 2.0);\n"));
  CHECK_FALSE(builds("using namespace std;\nint beta;\nint ambiguous = beta;\n"));
}

TEST_CASE("the compiler's children are held to the limit on memory") {
  // Sixteen million tokens, from seven short lines.
  std::string source = "#define M0 x,\n";
  for (int level = 1; level <= 6; ++level) {
    source += fmt::format("#define M{}", level);
    for (int copy = 0; copy < 16; ++copy) source += fmt::format(" M{}", level - 1);
    source += '\n';
  }
  const Verdict verdict = grade_in(sandboxes().back(), source + "#define F(x) x\nF(M6)\n");
  CHECK(verdict.failed_stage() == Stage::build);
  CHECK_MENTIONS(verdict.findings.at(0).message, "out of memory");
}

TEST_CASE("a verdict is the same in each sandbox and run, and names no folder") {
  CHECK(grade_in(sandboxes().front(), testing::kRightAdd).passed());
  const std::string faulty =
      replaced(testing::kRightAdd, "cudaMemcpy(c, d_c, bytes, cudaMemcpyDeviceToHost)",
               "CUDA_CHECK(cudaMemcpy(c, d_c, bytes, cudaMemcpyHostToDevice))");
  const Verdict verdict = grade_in(sandboxes().front(), faulty);
  CHECK(verdict.findings.at(0).locations.at(0).file == "kernel.cu");
  CHECK(verdict.findings.at(0).locations.at(0).line == 17);
  CHECK_MENTIONS(verdict.output, "kernel.cu");
  const std::string text = report::to_json_text(verdict);
  CHECK(text.find('/') == std::string::npos);
  CHECK(report::to_json_text(grade_in(sandboxes().back(), faulty)) == text);
}

TEST_CASE("a process that is killed from outside gives no verdict, and none outlives a run") {
  const std::string name = fmt::format("sleeper-of-{}", getpid());
  const auto find = [&name] {
    for (const auto& entry : fs::directory_iterator("/proc")) {
      std::string first;
      std::ifstream file(entry.path() / "cmdline");
      if (std::getline(file, first, '\0') && first == name) {
        return std::stoi(entry.path().filename());
      }
    }
    return 0;
  };
  const std::string sleeper = fmt::format("(exec -a {} sleep 60)", name);
  for (const Sandbox* sandbox : sandboxes()) {
    for (const int signal : {SIGKILL, SIGTERM}) {
      auto run = std::async(std::launch::async, [&] { return run_script(*sandbox, sleeper); });
      pid_t pid = 0;
      while ((pid = find()) == 0) {
        REQUIRE(run.wait_for(std::chrono::milliseconds(10)) == std::future_status::timeout);
      }
      kill(pid, signal);
      CHECK_THROWS_WITH(run.get(), doctest::Contains("from outside"));
    }
    CHECK(run_script(*sandbox, sleeper + " & sleep 0.1").succeeded());
    CHECK(find() == 0);
  }
}

TEST_CASE("what lies among the system's files is hidden, or there is no sandbox") {
  const fs::path among = "/usr/include/linux/netfilter";
  const std::string listing = "ls " + among.string();
  REQUIRE_FALSE(run_script(*sandboxes().front(), listing).output.empty());
  CHECK(run_script(Sandbox({.hidden = {among}}), listing).output.empty());
  if (sandboxes().size() == 1) return;
  CHECK_THROWS_WITH(Sandbox({Confinement::platform_container, {among}}),
                    doctest::Contains("could read /usr/include/linux/netfilter"));
}

TEST_CASE("without bubblewrap there is no sandbox, and the message says what to do") {
  const std::string path = std::getenv("PATH");
  setenv("PATH", instructor().folder.path().c_str(), 1);
  CHECK_THROWS_WITH(Sandbox({}), doctest::Contains("apt install bubblewrap"));
  setenv("PATH", path.c_str(), 1);
}

TEST_CASE("what a program leaves is read only if it is an ordinary file, and only so far") {
  const ScratchFolder folder;
  fs::create_symlink(instructor().secret, folder.path() / "link");
  REQUIRE(mkfifo((folder.path() / "pipe").c_str(), S_IRWXU) == 0);
  for (const char* name : {"link", "pipe", ".", "missing"}) {
    CHECK_FALSE(read_untrusted(folder.path() / name, 100));
  }
  write_file(folder.path() / "huge", "abcdef");
  fs::resize_file(folder.path() / "huge", std::size_t{1} << 30U);
  CHECK(read_untrusted(folder.path() / "huge", 3) == "abcd");
  CHECK(plan_failing_calls({}, {.ways_to_fail = ~std::uint64_t{0}}).size() == 48);
}

}  // namespace sandbox_test
