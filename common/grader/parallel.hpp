// Sharing numbered jobs among threads.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <future>
#include <vector>

namespace clinic::grader {

// Calls `job` with each number below `count`, starting them in order, on at most `threads` threads,
// of which the caller's is one. What a job throws is thrown once the other threads have finished.
template <class Job>
void for_each_in_parallel(std::size_t count, std::size_t threads, Job job) {
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = 0; (i = next++) < count;) job(i);
  };
  std::vector<std::future<void>> others;
  while (others.size() + 1 < std::min(count, threads)) {
    others.push_back(std::async(std::launch::async, work));
  }
  work();
  for (std::future<void>& other : others) other.get();
}

}  // namespace clinic::grader
