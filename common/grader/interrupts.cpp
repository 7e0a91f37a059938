#include "grader/interrupts.hpp"

#include <atomic>
#include <csignal>

namespace clinic::grader {
namespace {

std::atomic<int> first_signal = 0;

void note_signal(int signal) {
  int none = 0;
  // `timeout` sends its signal twice, so it is the third that ends the program at once.
  if (!first_signal.compare_exchange_strong(none, signal) && signal != SIGPIPE) {
    std::signal(signal, SIG_DFL);
  }
}

}  // namespace

void cancel_on_interrupt() {
  for (const int signal : {SIGINT, SIGTERM, SIGPIPE}) std::signal(signal, note_signal);
  if (std::signal(SIGHUP, note_signal) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // Under `nohup`.
}

int interrupting_signal() { return first_signal; }

void throw_if_interrupted() {
  if (first_signal != 0) throw Cancelled();
}

}  // namespace clinic::grader
