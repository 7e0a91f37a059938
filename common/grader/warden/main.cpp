// Starts a command with the least that it needs, watches it, and reports how it ended.
#include <fcntl.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <string_view>
#include <vector>

#include "grader/warden/restrictions.hpp"
#include "grader/warden/watch.hpp"

namespace clinic::warden {
namespace {

constexpr int kFixedArguments = 6;
constexpr rlim_t kStackBytes = 8 << 20;
constexpr rlim_t kMostOpenFiles = 256;

// Another thread of the grader may have had the results open when we were started.
void close_inherited_files() {
  std::vector<int> inherited;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd")) {
    inherited.push_back(std::atoi(entry.path().filename().c_str()));
  }
  for (const int descriptor : inherited) {
    if (descriptor > kReportDescriptor) close(descriptor);
  }
  require(fcntl(kReportDescriptor, F_SETFD, FD_CLOEXEC) == 0, "the report's descriptor");
}

// The same on every machine and in every run, whatever the grader was started with.
void set_usual_conditions() {
  umask(S_IWGRP | S_IWOTH);
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
  rlimit stack{};
  getrlimit(RLIMIT_STACK, &stack);
  stack.rlim_cur = std::min(kStackBytes, stack.rlim_max);
  setrlimit(RLIMIT_STACK, &stack);
  const rlimit files{kMostOpenFiles, kMostOpenFiles};
  setrlimit(RLIMIT_NOFILE, &files);
  personality(ADDR_NO_RANDOMIZE);  // Containers refuse this, and then printed addresses vary.
}

[[noreturn]] void run_restricted(uid_t user, const char* writable, std::span<char* const> readable,
                                 char** command) {
  require(prctl(PR_SET_PDEATHSIG, SIGKILL) == 0, "prctl");
  require(ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0, "ptrace");
  std::raise(SIGSTOP);
  require(setsid() > 0, "setsid");
  require(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0, "no_new_privs");
  if (user != 0) {
    restrict_files(writable, readable);
    become(user);
  }
  restrict_system_calls();
  execv(command[0], command);
  std::perror(command[0]);  // A student can build a program that does not load.
  _exit(127);
}

}  // namespace
}  // namespace clinic::warden

int main(int argc, char** argv) try {
  using namespace clinic::warden;
  char** const mark = std::find(argv, argv + argc, std::string_view("--"));
  if (mark - argv < kFixedArguments || argv + argc - mark < 2) return EXIT_FAILURE;
  const auto number = [argv](int index) { return std::strtoull(argv[index], nullptr, 10); };
  const Allowance allowance{static_cast<double>(number(1)), number(2), number(3), argv[5]};
  close_inherited_files();
  set_usual_conditions();
  // The first keeps our memory and descriptors from a command that runs as the same user.
  require(prctl(PR_SET_DUMPABLE, 0) == 0 && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0, "prctl");

  const pid_t child = fork();
  require(child >= 0, "fork");
  if (child == 0) run_restricted(number(4), argv[5], {argv + kFixedArguments, mark}, mark + 1);
  int status = 0;
  if (waitpid(child, &status, 0) != child || !WIFSTOPPED(status)) return EXIT_FAILURE;
  const Report report = watch(child, allowance);
  if (lseek(kReportDescriptor, 0, SEEK_CUR) != 0) return EXIT_FAILURE;  // The child has said why.
  return write(kReportDescriptor, &report, sizeof report) == sizeof report ? 0 : EXIT_FAILURE;
} catch (const std::exception& error) {
  dprintf(clinic::warden::kReportDescriptor, "%s", error.what());
  return EXIT_FAILURE;
}
