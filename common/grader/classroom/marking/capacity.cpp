#include "grader/classroom/marking/capacity.hpp"

#include <algorithm>
#include <fstream>
#include <limits>

#include "grader/sandbox.hpp"

namespace clinic::classroom {
namespace {

std::uint64_t memory_to_spare(const std::filesystem::path& root) {
  namespace fs = std::filesystem;
  std::uint64_t least = std::numeric_limits<std::uint64_t>::max();
  std::ifstream machine(root / "proc/meminfo");
  std::uint64_t number = 0;
  for (std::string word; machine >> word;) {
    if (word == "MemAvailable:" && machine >> number) least = number << 10U;
  }
  std::ifstream groups(root / "proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::");
    if (!unified && line.find(":memory:") == std::string::npos) continue;
    fs::path group = root / (unified ? "sys/fs/cgroup" : "sys/fs/cgroup/memory");
    for (const fs::path& part : fs::path(line.substr(line.find('/')))) {
      group /= part.relative_path();
      std::ifstream limit(group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (limit >> number) least = std::min(least, number);
    }
  }
  return least;
}

}  // namespace

int affordable_jobs(int cores, const std::filesystem::path& root) {
  const std::uint64_t fitting = memory_to_spare(root) / grader::SandboxSettings().memory_bytes;
  return static_cast<int>(std::clamp<std::uint64_t>(fitting, 1, cores));
}

}  // namespace clinic::classroom
