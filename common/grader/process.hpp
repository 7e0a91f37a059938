// Running a child process within limits, leaving nothing behind.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "grader/interrupts.hpp"
#include "report/cores.hpp"

namespace clinic::grader {

using report::usable_cores;

struct Limits {
  // Processor time, so that a busy machine does not change a verdict. A child that only waits is
  // stopped after ten times as long.
  int seconds = 120;
  std::size_t memory_bytes = std::size_t{8} << 30U;  // Resident. 0: not watched.
  std::size_t output_bytes = std::size_t{64} << 20U;
  std::size_t file_bytes = std::size_t{2} << 30U;  // For each file that it writes.
};

struct Command {
  std::vector<std::string> arguments;  // The first is looked up on PATH. No shell reads them.
  std::filesystem::path folder = ".";
  std::map<std::string, std::optional<std::string>> environment;  // Changes; nothing unsets.
  Limits limits;
  bool inherits_environment = true;
  int third_descriptor = -1;  // An open file that it gets as descriptor 3.
};

enum class Ending : std::uint8_t {
  exited,
  signalled,
  out_of_time,
  out_of_memory,
  too_much_output,     // Printed, or written to one file.
  too_many_processes,  // Only in a sandbox.
  interrupted,         // Only from run_attached.
};

// What to say of a process that a signal ended which neither it nor we sent.
inline std::string ended_from_outside(int signal) {
  return std::string("a process was ended from outside (") + strsignal(signal) +
         "), as happens when the machine runs out of memory or shuts down";
}

struct ProcessResult {
  Ending ending = Ending::exited;
  int code = 0;        // The exit status or the signal.
  std::string output;  // The first megabyte of standard output and error, together.

  [[nodiscard]] bool succeeded() const { return ending == Ending::exited && code == 0; }
};

// Runs the command with no input, in a process group of its own, which is killed on return.
// Throws std::system_error if it cannot be started, and Cancelled on Ctrl-C or a request to stop.
ProcessResult run_process(const Command& command, const std::stop_token& stop = {});

// Runs the user's own program as their shell would: on our terminal, with our input and output, and
// without limits. The command's first argument is only the name that it sees. Ctrl-C ends it and
// all that it started. Throws std::system_error if it cannot be started.
ProcessResult run_attached(const std::filesystem::path& program, const Command& command,
                           bool output_to_errors);

// Runs a trusted tool on our own terminal, without limits, and returns its exit status.
// Throws std::system_error if it cannot be started.
int run_in_foreground(std::vector<std::string> arguments);

}  // namespace clinic::grader
