#include "grader/warden/restrictions.hpp"

#include <fcntl.h>
#include <grp.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <cstdint>
#include <system_error>
#include <vector>

namespace clinic::warden {
namespace {

#ifdef __x86_64__
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#else
constexpr std::uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#endif

// Any other call fails as on a kernel too old to have it, which the C library copes with.
// clang-format off
constexpr std::array kHarmlessCalls{
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_lseek, SYS_close,
    SYS_openat, SYS_fstat, SYS_newfstatat, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_readlinkat,
    SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_unlinkat, SYS_renameat, SYS_ftruncate,
    SYS_fsync, SYS_fdatasync, SYS_umask, SYS_dup, SYS_dup3, SYS_pipe2, SYS_fcntl, SYS_ppoll,
    SYS_pselect6, SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync,
    SYS_mincore, SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_restart_syscall, SYS_kill, SYS_tgkill, SYS_setitimer,
    SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_set_tid_address,
    SYS_set_robust_list, SYS_sched_yield, SYS_sched_getaffinity, SYS_nanosleep, SYS_clock_nanosleep,
    SYS_clock_gettime, SYS_clock_getres, SYS_gettimeofday, SYS_times, SYS_getrusage, SYS_getrlimit,
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getgroups, SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_setrlimit,
#ifdef __x86_64__
    SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_unlink,
    SYS_rename, SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_pause, SYS_alarm, SYS_time, SYS_fork,
    SYS_vfork, SYS_getpgrp, SYS_arch_prctl,
#endif
};
// clang-format on

constexpr std::uint32_t kAllow = SECCOMP_RET_ALLOW;
constexpr std::uint32_t kRefuse = SECCOMP_RET_ERRNO | EPERM;
constexpr std::uint32_t kCrash = SECCOMP_RET_KILL_PROCESS;  // With SIGSYS.
constexpr std::uint32_t kAllBits = ~0U;
constexpr std::uint32_t kOrdinaryClone =
    SIGCHLD | CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_VFORK | CLONE_THREAD |
    CLONE_SYSVSEM | CLONE_SETTLS | CLONE_PARENT_SETTID | CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID;

// Applies if the argument's bits under `mask` are `value`. The first that applies decides.
struct Rule {
  int call;
  int argument;
  std::uint32_t mask;
  std::uint32_t value;
  std::uint32_t action;
};

constexpr std::array kRules{
    // No way to bring SIGKILL on itself, so that one always comes from the machine.
    Rule{SYS_kill, 1, kAllBits, SIGKILL, kCrash},
    Rule{SYS_tgkill, 2, kAllBits, SIGKILL, kCrash},
    Rule{SYS_fcntl, 1, kAllBits, F_SETSIG, kRefuse},
    Rule{SYS_setrlimit, 0, kAllBits, RLIMIT_CPU, kRefuse},
    Rule{SYS_prlimit64, 1, kAllBits, RLIMIT_CPU, kRefuse},
    Rule{SYS_prlimit64, 0, kAllBits, 0, kAllow},
    Rule{SYS_clone, 0, ~kOrdinaryClone, 0, kAllow},
    Rule{SYS_ioctl, 1, kAllBits, TCGETS, kAllow},
};

// Landlock's first version, spelled out because conda-forge's kernel headers may be older.
constexpr int kCreateRuleset = 444;
constexpr int kAddRule = 445;
constexpr int kRestrictSelf = 446;
constexpr int kPathBeneath = 1;
constexpr std::uint64_t kExecute = 1;
constexpr std::uint64_t kWriteFile = 2;
constexpr std::uint64_t kReadFile = 4;
constexpr std::uint64_t kReadFolder = 8;
constexpr std::uint64_t kEveryAccess = (1U << 13U) - 1;

void permit(int ruleset, const char* path, std::uint64_t access) {
  struct [[gnu::packed]] {
    std::uint64_t access;
    std::int32_t descriptor;
  } rule{access, open(path, O_PATH | O_CLOEXEC)};
  struct stat status {};
  require(fstat(rule.descriptor, &status) == 0, path);
  if (!S_ISDIR(status.st_mode)) rule.access &= kExecute | kWriteFile | kReadFile;
  require(syscall(kAddRule, ruleset, kPathBeneath, &rule, 0) == 0, path);
  close(rule.descriptor);
}

}  // namespace

void require(bool succeeded, const char* what) {
  if (!succeeded) throw std::system_error(errno, std::generic_category(), what);
}

void become(uid_t user) {
  require(setgroups(0, nullptr) == 0 && setgid(user) == 0 && setuid(user) == 0, "setuid");
}

void restrict_files(const char* writable, std::span<char* const> readable) {
  const auto ruleset =
      static_cast<int>(syscall(kCreateRuleset, &kEveryAccess, sizeof kEveryAccess, 0));
  if (ruleset < 0 && (errno == ENOSYS || errno == EOPNOTSUPP || errno == EPERM)) return;
  require(ruleset >= 0, "Landlock");
  for (const char* path : readable) permit(ruleset, path, kExecute | kReadFile | kReadFolder);
  permit(ruleset, "/dev/null", kReadFile | kWriteFile);
  permit(ruleset, writable, kEveryAccess);
  require(syscall(kRestrictSelf, ruleset, 0) == 0, "Landlock");
  close(ruleset);
}

void restrict_system_calls() {
  std::vector<sock_filter> code;
  const auto emit = [&code](std::uint16_t operation, std::size_t operand,
                            std::uint8_t skip_if_equal = 0, std::uint8_t skip_if_not = 0) {
    code.push_back({operation, skip_if_equal, skip_if_not, static_cast<std::uint32_t>(operand)});
  };
  constexpr std::uint16_t kLoad = BPF_LD | BPF_W | BPF_ABS;
  constexpr std::uint16_t kCompare = BPF_JMP | BPF_JEQ | BPF_K;
  emit(kLoad, offsetof(seccomp_data, arch));
  emit(kCompare, kArchitecture, 1, 0);
  emit(BPF_RET, kCrash);
  const auto argument = [](int index) {
    return offsetof(seccomp_data, args) + index * sizeof(std::uint64_t);
  };
  // The warden hears the size of each shared mapping.
  emit(kLoad, offsetof(seccomp_data, nr));
  emit(kCompare, SYS_mmap, 0, 9);
  emit(kLoad, argument(3));
  emit(BPF_JMP | BPF_JSET | BPF_K, MAP_SHARED, 0, 7);
  emit(kLoad, argument(1) + sizeof(std::uint32_t));
  emit(kCompare, 0, 1, 0);
  emit(BPF_RET, SECCOMP_RET_ERRNO | ENOMEM);
  emit(kLoad, argument(1));
  emit(BPF_ALU | BPF_RSH | BPF_K, kSharedUnitBits);
  emit(BPF_ALU | BPF_OR | BPF_K, SECCOMP_RET_TRACE);
  emit(BPF_RET | BPF_A, 0);
  for (const Rule& rule : kRules) {
    emit(kLoad, offsetof(seccomp_data, nr));
    emit(kCompare, rule.call, 0, 4);
    emit(kLoad, argument(rule.argument));
    emit(BPF_ALU | BPF_AND | BPF_K, rule.mask);
    emit(kCompare, rule.value, 0, 1);
    emit(BPF_RET, rule.action);
  }
  emit(kLoad, offsetof(seccomp_data, nr));
  for (std::size_t i = 0; i < kHarmlessCalls.size(); ++i) {
    emit(kCompare, kHarmlessCalls.at(i), kHarmlessCalls.size() - i, 0);
  }
  emit(BPF_RET, SECCOMP_RET_ERRNO | ENOSYS);
  emit(BPF_RET, kAllow);
  const sock_fprog program{static_cast<std::uint16_t>(code.size()), code.data()};
  require(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) == 0, "seccomp");
}

}  // namespace clinic::warden
