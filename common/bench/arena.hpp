// One shape of one problem, set up on the device, where every contender is treated the same way.
#pragma once

#include <cstddef>
#include <vector>

#include "bench/contest.hpp"
#include "bench/device.hpp"
#include "bench/stopwatch.hpp"

namespace clinic::bench {

struct Measurement {
  double microseconds = 0;  // Device time for one call.
  double error = 0;         // The root mean square of the errors, over that of the right values.
};

class Arena {
 public:
  Arena(const Contest& contest, problems::Shape shape, std::size_t l2_bytes);

  // Throws Disqualified unless the result is right before and after.
  [[nodiscard]] Measurement measure(const Contender& contender) const;

  // Of the inputs and outputs, each counted once.
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  // False if the inputs are so small that all their copies fit in the cache.
  [[nodiscard]] bool cold() const { return cold_; }

 private:
  struct Input {
    Owned<void*> copies;
    std::size_t stride;
  };

  [[nodiscard]] Call call(std::size_t number) const;
  [[nodiscard]] Owned<cudaGraphExec_t> record(const Contender& contender, std::size_t calls) const;
  [[nodiscard]] double replay_seconds(cudaGraphExec_t graph) const;
  void poison() const;
  [[nodiscard]] problems::Array fetch(std::size_t output) const;
  void verify() const;
  [[nodiscard]] double relative_error() const;

  problems::Shape shape_;
  std::vector<problems::Expected> expected_;
  std::vector<problems::Array> blanks_;
  std::vector<std::size_t> sampled_cells_;  // Empty if every cell is checked.
  std::size_t bytes_ = 0;
  std::size_t copies_ = 0;
  bool cold_ = false;
  std::vector<Input> inputs_;
  std::vector<Owned<void*>> outputs_;
  std::size_t workspace_bytes_;
  Owned<void*> workspace_ = allocate(workspace_bytes_);
  Owned<cudaStream_t> stream_ = make_stream();
  Stopwatch stopwatch_;
};

}  // namespace clinic::bench
