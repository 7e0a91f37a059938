#include "grader/classroom/marking/capacity.hpp"

#include <doctest/doctest.h>

#include "grader/files.hpp"

TEST_CASE("fewer files are graded at once when the machine or any group around us lacks memory") {
  const clinic::grader::ScratchFolder root;
  const auto jobs_with = [&](const char* file, const std::string& text) {
    clinic::grader::replace_file(root.path() / file, text);
    return clinic::classroom::affordable_jobs(16, root.path());
  };
  const auto gibibytes = [](std::uint64_t count) { return std::to_string(count << 30U); };
  CHECK(jobs_with("proc/meminfo", "MemFree: 5 kB\nMemAvailable: 67108864 kB\n") == 16);
  CHECK(jobs_with("proc/meminfo", "MemFree: 5 kB\nMemAvailable: 13000000 kB\n") == 12);
  CHECK(jobs_with("proc/self/cgroup", "5:cpu:/other\n4:memory:/old\n0::/job/task\n") == 12);
  CHECK(jobs_with("sys/fs/cgroup/job/task/memory.max", "max\n") == 12);
  CHECK(jobs_with("sys/fs/cgroup/other/memory.max", "1") == 12);
  CHECK(jobs_with("sys/fs/cgroup/job/memory.max", gibibytes(8)) == 8);
  CHECK(jobs_with("sys/fs/cgroup/memory/old/memory.limit_in_bytes", gibibytes(3)) == 3);
  CHECK(jobs_with("sys/fs/cgroup/memory.max", "1000") == 1);
}
