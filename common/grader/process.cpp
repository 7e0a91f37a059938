#include "grader/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <fstream>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

namespace clinic::grader {
namespace {

constexpr std::size_t kKeptOutput = 1 << 20;
constexpr int kPatienceWithWaiting = 10;
constexpr int kPollMilliseconds = 20;
constexpr std::size_t kChildStackBytes = 128 << 10;

[[noreturn]] void throw_cannot_start(int error, const std::string& program) {
  throw std::system_error(error, std::generic_category(), "cannot start " + program);
}

class Pipe {
 public:
  Pipe() {
    if (pipe2(ends_.data(), O_CLOEXEC) != 0) throw_cannot_start(errno, "a process");
  }
  ~Pipe() {
    close(ends_[0]);
    close_writer();
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;

  [[nodiscard]] int reader() const { return ends_[0]; }
  [[nodiscard]] int writer() const { return ends_[1]; }
  void close_writer() {
    if (ends_[1] >= 0) close(std::exchange(ends_[1], -1));
  }

 private:
  std::array<int, 2> ends_{};
};

std::vector<char*> null_terminated(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

std::vector<std::string> environment_of(const Command& command) {
  std::vector<std::string> variables;
  for (char** entry = environ; command.inherits_environment && *entry != nullptr; ++entry) {
    const std::string variable = *entry;
    if (!command.environment.contains(variable.substr(0, variable.find('=')))) {
      variables.push_back(variable);
    }
  }
  for (const auto& [name, value] : command.environment) {
    if (value) variables.push_back(name + '=' + *value);
  }
  return variables;
}

void set_limit(decltype(RLIMIT_CPU) resource, rlim_t soft, rlim_t hard) {
  const rlimit limit{soft, hard};
  setrlimit(resource, &limit);  // It fails only where a tighter limit already holds.
}

// The child dies with us. It borrows our memory, which would be slow to copy, so `prepare`, which
// runs in the child, may make only system calls.
template <class Prepare>
pid_t start(const std::string& program, const Command& command, Prepare prepare) {
  std::vector<std::string> arguments = command.arguments;
  std::vector<std::string> variables = environment_of(command);
  const std::vector<char*> argv = null_terminated(arguments);
  const std::vector<char*> envp = null_terminated(variables);
  int error = 0;
  auto become_program = [&] {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    set_limit(RLIMIT_CORE, 0, 0);
    prepare();
    if (chdir(command.folder.c_str()) == 0) execvpe(program.c_str(), argv.data(), envp.data());
    error = errno;
    return EXIT_FAILURE;
  };
  std::vector<char> stack(kChildStackBytes);
  const pid_t pid =
      clone([](void* body) { return (*static_cast<decltype(become_program)*>(body))(); },
            stack.data() + kChildStackBytes, CLONE_VM | CLONE_VFORK | SIGCHLD, &become_program);
  if (pid < 0) throw_cannot_start(errno, program);
  if (error != 0) {
    waitpid(pid, nullptr, 0);
    throw_cannot_start(error, program);
  }
  return pid;
}

std::set<pid_t> our_children() {
  std::set<pid_t> children;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", ignored)) {
    const pid_t pid = std::atoi(entry.path().filename().c_str());
    siginfo_t info{};
    if (pid > 0 && waitid(P_PID, pid, &info, WEXITED | WNOHANG | WNOWAIT) == 0) {
      children.insert(pid);
    }
  }
  return children;
}

// As each dies, its own children become ours.
void kill_children_except(const std::set<pid_t>& spared) {
  for (bool any = true; std::exchange(any, false);) {
    for (const pid_t child : our_children()) {
      if (spared.contains(child)) continue;
      kill(child, SIGKILL);
      waitpid(child, nullptr, 0);
      any = true;
    }
  }
}

// A running command and its process group. The leader is reaped last, so that the group's number
// cannot have passed to a stranger when the group is killed.
class Child {
 public:
  Child(const Command& command, Pipe& output)
      : pid_(start(command.arguments.front(), command, [&] {
          setpgid(0, 0);
          set_limit(RLIMIT_CPU, command.limits.seconds, command.limits.seconds + 1);
          set_limit(RLIMIT_FSIZE, command.limits.file_bytes, command.limits.file_bytes);
          std::signal(SIGXFSZ, SIG_DFL);
          dup2(output.writer(), STDOUT_FILENO);
          dup2(output.writer(), STDERR_FILENO);
          dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
          if (command.third_descriptor >= 0) fcntl(dup2(command.third_descriptor, 3), F_SETFD, 0);
          // If memory runs out, the kernel is to end this rather than us.
          const int score = open("/proc/self/oom_score_adj", O_WRONLY | O_CLOEXEC);
          std::ignore = write(score, "1000", 4);
        })) {
    output.close_writer();
  }
  ~Child() {
    kill_group();
    waitpid(pid_, nullptr, 0);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void kill_group() const {
    kill(-pid_, SIGKILL);
    kill(pid_, SIGKILL);  // In case it has left its group.
  }

  // Fills in the result if the leader has ended.
  bool has_ended(ProcessResult& result) const {
    siginfo_t info{};
    waitid(P_PID, pid_, &info, WEXITED | WNOHANG | WNOWAIT);
    if (info.si_pid == 0) return false;
    result.code = info.si_status;
    if (info.si_code == CLD_EXITED) return true;
    result.ending = Ending::signalled;
    if (result.code == SIGXCPU) result.ending = Ending::out_of_time;
    if (result.code == SIGXFSZ) result.ending = Ending::too_much_output;
    return true;
  }

  // A limit on address space will not do: CUDA and AddressSanitizer both reserve terabytes.
  [[nodiscard]] std::size_t resident_bytes() const {
    std::size_t total_pages = 0;
    std::size_t resident_pages = 0;
    std::ifstream(fmt::format("/proc/{}/statm", pid_)) >> total_pages >> resident_pages;
    return resident_pages * static_cast<std::size_t>(getpagesize());
  }

 private:
  pid_t pid_ = 0;
};

// Waits a little for output, keeps what fits and returns the number of bytes that came.
std::size_t collect(const Pipe& pipe, int milliseconds, std::string& kept) {
  pollfd request{.fd = pipe.reader(), .events = POLLIN};
  if (poll(&request, 1, milliseconds) <= 0) return 0;
  std::array<char, 1 << 16> buffer;
  const ssize_t count = read(pipe.reader(), buffer.data(), buffer.size());
  if (count <= 0) {
    if (milliseconds > 0) poll(nullptr, 0, 1);  // The child is about to end: do not spin.
    return 0;
  }
  kept.append(buffer.data(), std::min<std::size_t>(count, kKeptOutput - kept.size()));
  return static_cast<std::size_t>(count);
}

}  // namespace

ProcessResult run_process(const Command& command, const std::stop_token& stop) {
  using Clock = std::chrono::steady_clock;
  const Limits& limits = command.limits;
  Clock::duration patience = std::chrono::seconds(kPatienceWithWaiting * limits.seconds);
  Pipe output;
  const Child child(command, output);
  ProcessResult result;
  std::size_t printed = 0;
  while (result.ending == Ending::exited && !child.has_ended(result)) {
    if (interrupting_signal() != 0 || stop.stop_requested()) throw Cancelled();
    const auto before = Clock::now();
    printed += collect(output, kPollMilliseconds, result.output);
    if (printed > limits.output_bytes) result.ending = Ending::too_much_output;
    if (limits.memory_bytes != 0 && child.resident_bytes() > limits.memory_bytes) {
      result.ending = Ending::out_of_memory;
    }
    // The time for which we were suspended, as by Ctrl-Z, is not the child's.
    patience -= std::min<Clock::duration>(Clock::now() - before, std::chrono::seconds(1));
    if (patience.count() < 0) result.ending = Ending::out_of_time;
  }
  throw_if_interrupted();  // The same signal may have ended the child.
  child.kill_group();
  while (result.output.size() < kKeptOutput && collect(output, 0, result.output) > 0) {
  }
  return result;
}

ProcessResult run_attached(const std::filesystem::path& program, const Command& command,
                           bool output_to_errors) {
  constexpr int kPollsToTidyUp = 50;  // A program that catches Ctrl-C gets a second.
  throw_if_interrupted();
  // It stays in our process group, so that it may read the terminal and Ctrl-Z stops us both. What
  // it starts is therefore found by adoption. A shell may have left us children, such as >(tee).
  const std::set<pid_t> inherited = our_children();
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  const pid_t pid = start(program, command, [output_to_errors] {
    if (output_to_errors) dup2(STDERR_FILENO, STDOUT_FILENO);
  });
  int status = 0;
  // Adopted orphans are reaped too.
  for (int polls = 0, ended = 0;
       (ended = waitpid(-1, &status, WNOHANG)) != pid && ended >= 0 && polls < kPollsToTidyUp;) {
    if (ended == 0) poll(nullptr, 0, kPollMilliseconds);
    polls += interrupting_signal() != 0 ? 1 : 0;
  }
  if (interrupting_signal() != 0) {
    kill_children_except(inherited);
    return {Ending::interrupted};
  }
  if (WIFEXITED(status)) return {Ending::exited, WEXITSTATUS(status)};
  return {Ending::signalled, WTERMSIG(status)};
}

int run_in_foreground(std::vector<std::string> arguments) {
  pid_t pid = 0;
  const int error = posix_spawnp(&pid, arguments.front().c_str(), nullptr, nullptr,
                                 null_terminated(arguments).data(), environ);
  if (error != 0) throw_cannot_start(error, arguments.front());
  int status = 0;
  waitpid(pid, &status, 0);
  throw_if_interrupted();
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

}  // namespace clinic::grader
