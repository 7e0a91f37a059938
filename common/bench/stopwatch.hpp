// Device time, between two events on a stream.
#pragma once

#include <functional>

#include "bench/device.hpp"

namespace clinic::bench {

class Stopwatch {
 public:
  // Waits for the work that `enqueue` puts on `stream`. `judge` gets that work's status, and
  // throws if it failed.
  [[nodiscard]] double seconds(cudaStream_t stream, const std::function<void()>& enqueue,
                               const std::function<void(cudaError_t)>& judge) const {
    require(cudaEventRecord(start_.get(), stream), "start the clock");
    enqueue();
    judge(cudaEventRecord(stop_.get(), stream));
    judge(cudaDeviceSynchronize());
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, start_.get(), stop_.get()), "read the clock");
    return milliseconds / 1e3;
  }

 private:
  static Owned<cudaEvent_t> make_event() {
    cudaEvent_t event = nullptr;
    require(cudaEventCreate(&event), "create an event");
    return {event, cudaEventDestroy};
  }

  Owned<cudaEvent_t> start_ = make_event();
  Owned<cudaEvent_t> stop_ = make_event();
};

}  // namespace clinic::bench
