#include "grader/warden/watch.hpp"

#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "grader/warden/restrictions.hpp"

namespace clinic::warden {
namespace {

using grader::Ending;
using Clock = std::chrono::steady_clock;

constexpr std::chrono::milliseconds kTick{50};
// Waiting for a disk is mostly the machine's doing, but must not last for ever either.
constexpr double kShareOfDiskWaits = 0.1;

struct TaskStatus {
  char state = 'X';
  pid_t process = 0;
  std::size_t memory_bytes = 0;  // Without shared mappings.
};

TaskStatus status_of(pid_t task) {
  TaskStatus status;
  std::ifstream file("/proc/" + std::to_string(task) + "/status");
  for (std::string line; std::getline(file, line);) {
    const char* value = line.c_str() + line.find(':') + 1;
    if (line.starts_with("State:")) status.state = value[1];
    if (line.starts_with("Tgid:")) status.process = std::atoi(value);
    if (line.starts_with("VmRSS:") || line.starts_with("VmSwap:") || line.starts_with("VmPTE:")) {
      status.memory_bytes += std::strtoull(value, nullptr, 10) << 10U;
    }
    if (line.starts_with("RssShmem:"))
      status.memory_bytes -= std::strtoull(value, nullptr, 10) << 10U;
  }
  return status;
}

bool is_too_full(const char* folder, std::size_t most_bytes) {
  std::size_t bytes = 0;
  int files = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    std::error_code gone;
    const std::uintmax_t size = entry.file_size(gone);
    bytes += gone ? 0 : size;
    if (++files > kMostFiles || bytes > most_bytes) return true;
  }
  return false;
}

[[noreturn]] void throw_killed(int signal) {
  throw std::runtime_error(grader::ended_from_outside(signal));
}

class Family {
 public:
  Family(pid_t first, const Allowance& allowance) : first_(first), allowance_(allowance) {
    admit(first);
  }
  ~Family() {
    for (const auto& [task, lender] : tasks_) kill(task, SIGKILL);
    int status = 0;
    for (pid_t task = 0; (task = waitpid(-1, &status, __WALL)) > 0;) {
      if (WIFSTOPPED(status)) kill(task, SIGKILL);  // Born just now.
    }
  }
  Family(const Family&) = delete;
  Family& operator=(const Family&) = delete;

  // Each returns a report if the run is over.

  // `task` has stopped or ended, and has not been waited for.
  std::optional<Report> attend_to(pid_t task) {
    if (!tasks_.contains(task)) admit(task);
    if (tasks_.size() > kMostThreads || born_ > kMostProcesses) {
      return Report{Ending::too_many_processes};
    }
    note_time(task);
    int status = 0;
    rusage usage{};
    wait4(task, &status, __WALL, &usage);
    if (WIFSTOPPED(status)) return resume(task, status);
    tasks_.erase(task);
    // A peak may have come between two ticks.
    if (static_cast<std::size_t>(usage.ru_maxrss) << 10U > allowance_.memory_bytes) {
      return Report{Ending::out_of_memory};
    }
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL) throw_killed(SIGKILL);
    if (task != first_) return std::nullopt;
    if (is_too_full(allowance_.folder, allowance_.disk_bytes)) {
      return Report{Ending::too_much_output};
    }
    return WIFEXITED(status) ? Report{Ending::exited, WEXITSTATUS(status)}
                             : Report{Ending::signalled, WTERMSIG(status)};
  }

  std::optional<Report> tick() {
    std::map<pid_t, std::size_t> memory;
    double asleep = 1;
    for (const auto& [task, lender] : tasks_) {
      const TaskStatus status = status_of(task);
      note_time(task);
      if (status.state == 'R' || status.state == 't') asleep = 0;
      if (status.state == 'D') asleep = std::min(asleep, kShareOfDiskWaits);
      if (tasks_.contains(lender)) continue;
      memory[status.process] = std::max(memory[status.process], status.memory_bytes);
    }
    std::size_t bytes = shared_bytes_;
    for (const auto& [process, own] : memory) bytes += own;
    if (bytes > allowance_.memory_bytes) return Report{Ending::out_of_memory};
    seconds_ += asleep * std::chrono::duration<double>(kTick).count();
    if (seconds_ > allowance_.seconds) return Report{Ending::out_of_time};
    if (is_too_full(allowance_.folder, allowance_.disk_bytes)) {
      return Report{Ending::too_much_output};
    }
    return std::nullopt;
  }

 private:
  void admit(pid_t task) {
    const TaskStatus status = status_of(task);
    // An orphan's end is told twice: to its tracer, and to the one who adopts it.
    if (status.state == 'Z' && processor_seconds_.contains(task)) return;
    tasks_[task] = 0;
    if (status.process != task) return;
    processor_seconds_[task] = 0;
    ++born_;
  }

  void note_time(pid_t task) {
    const auto noted = processor_seconds_.find(task);
    clockid_t clock{};
    timespec used{};
    if (noted == processor_seconds_.end() || clock_getcpuclockid(task, &clock) != 0 ||
        clock_gettime(clock, &used) != 0) {
      return;
    }
    const double now = static_cast<double>(used.tv_sec) + 1e-9 * static_cast<double>(used.tv_nsec);
    seconds_ += now - noted->second;
    noted->second = now;
  }

  std::optional<Report> resume(pid_t task, int status) {
    const int event = status >> 16;
    int signal = event == 0 ? WSTOPSIG(status) : 0;
    unsigned long other = 0;
    if (event != 0) ptrace(PTRACE_GETEVENTMSG, task, nullptr, &other);
    if (event == PTRACE_EVENT_VFORK) {
      const auto child = static_cast<pid_t>(other);
      if (!processor_seconds_.contains(child)) admit(child);
      if (tasks_.contains(child)) tasks_[child] = task;
    } else if (event == PTRACE_EVENT_VFORK_DONE) {
      for (auto& [borrower, lender] : tasks_) lender = lender == task ? 0 : lender;
    } else if (event == PTRACE_EVENT_SECCOMP) {
      shared_bytes_ += (other + 1) << kSharedUnitBits;
      if (shared_bytes_ > allowance_.memory_bytes) return Report{Ending::out_of_memory};
    } else if (event == PTRACE_EVENT_EXEC && static_cast<pid_t>(other) != task) {
      tasks_.erase(static_cast<pid_t>(other));  // A thread has taken over its process's number.
    }
    if (signal == SIGXFSZ) return Report{Ending::too_much_output};
    // Each new task starts with SIGSTOP, and none may stay stopped.
    if (signal == SIGSTOP || signal == SIGTSTP || signal == SIGCONT) signal = 0;
    siginfo_t info{};
    if (signal != 0 && ptrace(PTRACE_GETSIGINFO, task, nullptr, &info) == 0 &&
        info.si_code == SI_USER && !processor_seconds_.contains(info.si_pid)) {
      throw_killed(signal);
    }
    ptrace(PTRACE_CONT, task, nullptr, static_cast<long>(signal));
    return std::nullopt;
  }

  pid_t first_;
  Allowance allowance_;
  // The living threads, each with the one whose memory it is using after a vfork, or 0.
  std::map<pid_t, pid_t> tasks_;
  std::map<pid_t, double> processor_seconds_;  // Of every process that there has been.
  int born_ = 0;
  std::size_t shared_bytes_ = 0;  // All that was ever mapped.
  double seconds_ = 0;
};

}  // namespace

Report watch(pid_t child, const Allowance& allowance) {
  sigset_t news;
  sigemptyset(&news);
  sigaddset(&news, SIGCHLD);
  sigprocmask(SIG_BLOCK, &news, nullptr);
  Family family(child, allowance);
  constexpr long kOptions = PTRACE_O_EXITKILL | PTRACE_O_TRACECLONE | PTRACE_O_TRACEFORK |
                            PTRACE_O_TRACEVFORK | PTRACE_O_TRACEVFORKDONE | PTRACE_O_TRACEEXEC |
                            PTRACE_O_TRACESECCOMP;
  require(ptrace(PTRACE_SETOPTIONS, child, nullptr, kOptions) == 0 &&
              ptrace(PTRACE_CONT, child, nullptr, nullptr) == 0,
          "ptrace");
  std::optional<Report> report;
  for (auto next_tick = Clock::now() + kTick; !report;) {
    const std::chrono::nanoseconds left = next_tick - Clock::now();
    siginfo_t info{};
    require(waitid(P_ALL, 0, &info, WEXITED | WNOHANG | WNOWAIT | __WALL) == 0, "waitid");
    if (left.count() <= 0) {
      report = family.tick();
      next_tick = Clock::now() + kTick;
    } else if (info.si_pid != 0) {
      report = family.attend_to(info.si_pid);
    } else {
      const timespec patience{.tv_nsec = left.count()};
      sigtimedwait(&news, nullptr, &patience);
    }
  }
  return *report;
}

}  // namespace clinic::warden
