#include "grader/ending.hpp"

#include <fmt/format.h>

#include <cstring>

namespace clinic::grader {

std::optional<report::Finding> abnormal_ending(const ProcessResult& process, const Limits& limits) {
  using report::Finding;
  using report::Kind;
  // AddressSanitizer's heap and its memcpy end a program with an ordinary exit status.
  constexpr std::string_view kSanitizerVerdict = "SUMMARY: AddressSanitizer: ";
  if (const auto at = process.output.find(kSanitizerVerdict);
      at != std::string::npos && !process.succeeded()) {
    const std::string rest = process.output.substr(at + kSanitizerVerdict.size());
    return Finding{
        .kind = Kind::crash,
        .message = "host code misused memory: " + rest.substr(0, rest.find_first_of(" \n")),
        .help = "check the sizes given to malloc, memcpy and the like, and each free"};
  }
  switch (process.ending) {
    case Ending::exited:
    case Ending::interrupted:
      break;
    case Ending::signalled:
      return Finding{.kind = Kind::crash,
                     .message = fmt::format("the program crashed: {} (signal {})",
                                            strsignal(process.code), process.code)};
    case Ending::out_of_time:
      return Finding{.kind = Kind::timeout,
                     .message = "the program did not finish, and was stopped",
                     .notes = {fmt::format("the limit is {} s of processor time", limits.seconds)},
                     .help = "look for a loop whose condition never becomes false"};
    case Ending::out_of_memory:
      return Finding{
          .kind = Kind::crash,
          .message = fmt::format("the program used over {} MiB of memory, and was stopped",
                                 limits.memory_bytes >> 20U),
          .help = "look for an allocation inside a loop, or one of the wrong size"};
    case Ending::too_many_processes:
      return Finding{.kind = Kind::crash,
                     .message = "the program kept starting processes or threads, and was stopped",
                     .help = "a lesson needs no `fork`, and no threads on the host"};
    case Ending::too_much_output:
      return Finding{.kind = Kind::timeout,
                     .message = "the program kept writing output, and was stopped",
                     .notes = {fmt::format("the limits are {} MiB printed and {} MiB in files",
                                           limits.output_bytes >> 20U, limits.file_bytes >> 20U)},
                     .help = "look for a print inside a loop that never ends"};
  }
  return std::nullopt;
}

}  // namespace clinic::grader
