// The state behind the CUDA runtime API, and the frame in which each of its calls runs.
#pragma once

#include <functional>
#include <mutex>

#include "checks/counters.hpp"
#include "checks/trace.hpp"
#include "checks/work.hpp"
#include "runtime/arrays.hpp"
#include "runtime/captures.hpp"
#include "runtime/errors.hpp"
#include "runtime/failing_calls.hpp"
#include "runtime/modules.hpp"
#include "runtime/streams.hpp"
#include "sim/engine.hpp"

namespace clinic::runtime {

using checks::HostCall;
using sim::Region;
using sim::u64;

inline u64 address_of(const void* pointer) { return reinterpret_cast<u64>(pointer); }
inline void* pointer_to(u64 address) { return reinterpret_cast<void*>(address); }

// Thrown for what is not modelled; it ends the run.
struct Unsupported {
  std::string what;
};

class Runtime {
 public:
  // Made at first use, which may be before `main`, and never destroyed.
  static Runtime& get();

  Region* region_near(const void* pointer) const { return device.memory.near(address_of(pointer)); }
  void release(Region& region, HostCall& call);

  // The host waits. A kernel's fault surfaces here, and what kernels printed appears.
  void wait_for(const checks::Clock& clock);
  void wait_for_device() { wait_for(streams.everything()); }
  void pass_on_printed();

  // Rewrites the record that the process which started this program reads.
  void write_record(bool finished = false);
  [[noreturn]] void end_run();

  std::recursive_mutex mutex;
  checks::Casebook book;
  checks::Profile profile;
  checks::WorkTally work;
  const std::unique_ptr<checks::Tracer> tracer;  // Null unless a trace is asked for.
  sim::Device device;
  const bool profiling;
  const u64 budget;
  sim::Engine engine;
  Errors errors{book.log};
  FailingCalls failing_calls;
  Streams streams{book};
  Captures captures{streams};
  Modules modules;
  Arrays arrays;
  u64 allocated_bytes = 0;
  bool timed_events = false;
  checks::CallSite unheard_launch;  // The first whose output has not been passed on.

 private:
  Runtime();
  void finish(int exit_status);

  std::string record_path_;
  std::string record_key_;
  int process_;
};

// Runs the body of a call, unless the device has failed for good, and turns a Failure into its
// code.
cudaError_t api(const char* name, const std::function<void(Runtime&, HostCall&)>& body);
// For the calls that still work then, such as asking about the device.
cudaError_t api_without_device(const char* name,
                               const std::function<void(Runtime&, HostCall&)>& body);

}  // namespace clinic::runtime
