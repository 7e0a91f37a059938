#include "checks/call_site.hpp"

#include <execinfo.h>
#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <memory>

#include "checks/source_text.hpp"

namespace clinic::checks {
namespace {

// The program is linked at a fixed, low address; libraries, this one included, lie far above.
constexpr std::uintptr_t kProgramEnd = std::uintptr_t{1} << 32;

using LineTable = std::map<std::uintptr_t, std::vector<report::Location>>;

// For each address, addr2line prints the address and then `file:line` for every inlined call.
void look_up(const std::string& addresses, LineTable& table) {
  const std::string command = fmt::format("addr2line -a -i -e /proc/{}/exe{}", getpid(), addresses);
  const std::unique_ptr<FILE, int (*)(FILE*)> output(popen(command.c_str(), "r"), pclose);
  std::array<char, 8192> buffer{};
  std::uintptr_t address = 0;
  while (output && std::fgets(buffer.data(), buffer.size(), output.get()) != nullptr) {
    const std::string line = buffer.data();
    if (const std::size_t colon = line.rfind(':'); colon == std::string::npos) {
      address = std::strtoull(line.c_str(), nullptr, 16);
    } else if (const auto file = real_file_name(line.substr(0, colon)); !is_library_file(file)) {
      table[address].push_back({file, std::atoi(&line[colon + 1])});
    }
  }
}

}  // namespace

CallSite::CallSite(std::span<void* const> return_addresses) {
  for (void* const address : return_addresses) {
    if (const auto value = reinterpret_cast<std::uintptr_t>(address); value < kProgramEnd) {
      addresses_.push_back(value - 1);  // Inside the call, not after it.
    }
  }
}

CallSite CallSite::here() {
  std::array<void*, 64> frames{};
  return CallSite(std::span(frames.data(), backtrace(frames.data(), frames.size())));
}

std::vector<report::Location> CallSite::lines() const {
  static auto& table = *new LineTable;  // Still needed at exit.
  std::string unknown;
  for (const std::uintptr_t address : addresses_) {
    if (table.try_emplace(address).second) {
      unknown += fmt::format(" {:#x}", address);
    }
  }
  if (!unknown.empty()) {
    look_up(unknown, table);
  }
  std::vector<report::Location> lines;
  for (const std::uintptr_t address : addresses_) {
    lines.insert(lines.end(), table[address].begin(), table[address].end());
  }
  return lines;
}

report::Location CallSite::line(std::string label) const {
  const std::vector<report::Location> all = lines();
  report::Location innermost = all.empty() ? report::Location{} : all.front();
  innermost.label = std::move(label);
  return innermost;
}

}  // namespace clinic::checks
