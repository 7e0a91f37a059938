// These handlers do more than a signal handler safely may. That is sound here because each signal
// is caused by the instruction that it interrupts, which is the program's and not the allocator's.
#include "runtime/crashes.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>
#include <utility>

#include "checks/lifetimes.hpp"
#include "runtime/runtime.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer's public interface.
extern "C" {
void __asan_set_error_report_callback(void (*callback)(const char*));
const char* __asan_get_report_description();
}
// NOLINTEND(bugprone-reserved-identifier)

namespace clinic::runtime {
namespace {

constexpr u64 kNullPageReach = 1 << 16;
constexpr std::size_t kEndlessRecursion = 48;

report::Finding describe(int signal, u64 address) {
  if (signal == SIGABRT) {
    return host_crash("the program aborts: an assertion failed, or an exception was not caught");
  }
  if (signal == SIGFPE) {
    return host_crash("host code divides an integer by zero");
  }
  if (signal == SIGILL || signal == SIGTRAP) {
    return host_crash("host code runs into an illegal instruction",
                      "check that every function that should return a value does");
  }
  if (address < kNullPageReach) {
    return host_crash("host code follows a null pointer",
                      "check that the allocation or the file that it came from succeeded");
  }
  return host_crash(
      "host code touches memory that the program does not have",
      checks::CallSite::here().lines().size() >= kEndlessRecursion
          ? "the stack is used up: check that the recursion ends"
          : "check the pointer and the index; a local array of several megabytes also "
            "does this, and belongs in a std::vector");
}

// The regions whose pages this thread has opened for one instruction, which has at most two.
thread_local std::array<const Region*, 2> opened_regions{};

// Has the processor raise SIGTRAP after each instruction, on those where a program can.
void set_stepping([[maybe_unused]] void* context, [[maybe_unused]] bool on) {
#ifdef __x86_64__
  constexpr greg_t kTrapFlag = 0x100;
  greg_t& flags = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_EFL];
  flags = on ? flags | kTrapFlag : flags & ~kTrapFlag;
#endif
}

void on_signal(int signal, siginfo_t* info, void* context) {
  Runtime& runtime = Runtime::get();
  const std::scoped_lock lock(runtime.mutex);
  const int saved_errno = errno;
  if (signal == SIGTRAP && info->si_code == TRAP_TRACE) {
    set_stepping(context, false);
    for (const Region* opened : std::exchange(opened_regions, {})) {
      if (opened != nullptr) {
        runtime.streams.guard_again(*opened);
      }
    }
    errno = saved_errno;
    return;
  }
  const u64 address = address_of(info->si_addr);
  const Region* region = signal == SIGSEGV ? runtime.device.memory.near(address) : nullptr;
  if (region != nullptr && region->is_host_visible() && info->si_code == SEGV_ACCERR &&
      region->kind != Region::Kind::registered) {
    if (runtime.streams.host_faulted(*region, address - region->address)) {
      opened_regions = {region, opened_regions[0]};
      set_stepping(context, true);
    }
    if (runtime.book.log.take_news()) {
      if (runtime.tracer) {
        runtime.tracer->note_touch(*region);
      }
      runtime.write_record();
    }
    errno = saved_errno;
    return;
  }
  std::signal(signal, SIG_DFL);
  if (runtime.tracer && region != nullptr) {
    runtime.tracer->note_touch(*region);
  }
  runtime.book.log.add(
      region != nullptr
          ? checks::host_dereference(runtime.book, checks::CallSite::here(), *region, address)
          : describe(signal, address));
  runtime.write_record();
  std::fflush(nullptr);
  std::raise(signal);
}

// A library call such as free or fread was given a bad host buffer, or a lesson stored past one.
void on_sanitizer_report(const char* /*text*/) {
  Runtime& runtime = Runtime::get();
  runtime.book.log.add(host_crash(
      fmt::format("host code misuses its own memory: {}", __asan_get_report_description()),
      "check each index against the number of elements that were allocated, and each free"));
  runtime.write_record();
}

}  // namespace

report::Finding host_crash(std::string message, std::string help) {
  return {.kind = report::Kind::crash,
          .message = std::move(message),
          .locations = {checks::CallSite::here().line()},
          .help = std::move(help)};
}

void catch_crashes() {
  constexpr std::size_t kStackBytes = 1 << 20;  // The program's own may be the thing that ran out.
  static const auto& stack = *new sim::Pages(kStackBytes);
  const stack_t alternate{.ss_sp = stack.data(), .ss_size = kStackBytes};
  sigaltstack(&alternate, nullptr);
  struct sigaction action {};
  action.sa_sigaction = on_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT}) {
    sigaction(signal, &action, nullptr);
  }
  __asan_set_error_report_callback(on_sanitizer_report);
  checks::CallSite::here();  // The first call loads the unwinder, which a handler must not.
}

}  // namespace clinic::runtime
