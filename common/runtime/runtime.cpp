#include "runtime/runtime.hpp"

#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "checks/checker.hpp"
#include "checks/lifetimes.hpp"
#include "checks/outcomes.hpp"
#include "report/cores.hpp"
#include "report/text.hpp"
#include "runtime/crashes.hpp"
#include "runtime/seal.hpp"

namespace clinic::runtime {
namespace {

u64 number_from_environment(const char* variable, u64 otherwise) {
  const char* text = std::getenv(variable);
  return text == nullptr ? otherwise : std::strtoull(text, nullptr, 10);
}

std::unique_ptr<checks::Tracer> tracer_if_wanted(const checks::Casebook& book) {
  const char* path = std::getenv(report::kTraceVariable);
  return path == nullptr ? nullptr : std::make_unique<checks::Tracer>(book, path);
}

// Before the program's own globals, so that it sees their destructors free what they hold.
[[gnu::constructor]] void start() { Runtime::get(); }

}  // namespace

Runtime& Runtime::get() {
  static Runtime& runtime = *new Runtime;
  return runtime;
}

Runtime::Runtime()
    : tracer(tracer_if_wanted(book)),
      profiling(std::getenv(report::kProfileVariable) != nullptr),
      budget(number_from_environment(report::kBudgetVariable, sim::kDefaultBudget)),
      engine(
          device,
          [this] {
            sim::Engine::Observers observers;
            for (const auto make : checks::kKernelCheckers) {
              observers.push_back(make(book));
            }
            if (profiling) {
              observers.push_back(profile.make_counter());
            }
            if (std::getenv(report::kWorkVariable) != nullptr) {
              observers.push_back(work.make_counter());
            }
            if (tracer) {
              observers.push_back(tracer->make_observer());
            }
            return observers;
          },
          tracer ? 1 : number_from_environment(report::kCoresVariable, report::usable_cores())),
      failing_calls(book.log, errors, number_from_environment(report::kFailVariable, 0)),
      process_(getpid()) {
  if (const char* path = std::getenv(report::kRecordVariable)) {
    record_path_ = path;
    const std::string key_file = record_path_ + kKeySuffix;
    record_key_ = report::read_file(key_file).value_or("");
    unlink(key_file.c_str());
  }
  catch_crashes();
  on_exit([](int status, void* self) { static_cast<Runtime*>(self)->finish(status); }, this);
}

void Runtime::release(Region& region, HostCall& call) {
  book.histories[region.address].freed = call.site();
  allocated_bytes -= region.kind == Region::Kind::device ? region.size : 0;
  streams.forget(region);
  engine.release(region);
}

void Runtime::wait_for(const checks::Clock& clock) {
  if (tracer) {
    tracer->note_wait();
  }
  streams.host_waits_for(clock);
  pass_on_printed();
  errors.surface_fault();
}

void Runtime::pass_on_printed() {
  std::fwrite(device.printed.data(), 1, device.printed.size(), stdout);
  device.printed.clear();
}

void Runtime::write_record(bool finished) {
  if (!record_path_.empty() && getpid() == process_) {  // A forked child has no say.
    // If the writing fails, a record that the program put there must not get the seal.
    const bool sealing =
        !record_key_.empty() && (unlink(record_path_.c_str()) == 0 || errno == ENOENT);
    report::write_record({book.log.findings(), profile.by_line(), finished, timed_events,
                          failing_calls.count(), work.total()},
                         record_path_);
    if (sealing) {
      std::ofstream(record_path_ + kSealSuffix)
          << seal_of(report::read_file(record_path_).value_or(""), record_key_);
    }
    if (tracer) {
      tracer->save();
    }
  }
}

void Runtime::end_run() {
  pass_on_printed();
  write_record();
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

void Runtime::finish(int exit_status) {
  const std::scoped_lock lock(mutex);
  if (!device.printed.empty() && exit_status == 0) {
    book.log.add(checks::lost_output(unheard_launch));
  }
  // A program that gives up need not tidy up first.
  if (exit_status == 0 && !book.log.has_errors()) {
    for (const Region* region : device.memory.live_regions()) {
      if (*book.history(*region).allocator != 0) {
        book.log.add(checks::leak(book, *region));
      }
    }
  }
  if (profiling) {
    checks::judge_efficiency(book, profile);
  }
  write_record(true);
}

cudaError_t api_without_device(const char* name,
                               const std::function<void(Runtime&, HostCall&)>& body) {
  Runtime& runtime = Runtime::get();
  const std::scoped_lock lock(runtime.mutex);
  HostCall call(name);
  const auto give_up = [&](const std::string& what) {
    runtime.book.log.add(checks::unsupported(what, call.site().line()));
    runtime.end_run();
  };
  cudaError_t result = cudaSuccess;
  try {
    body(runtime, call);
  } catch (Failure& failure) {
    failure.redzones.restore_above(__builtin_frame_address(0));
    result = runtime.errors.fail(call, std::move(failure));
  } catch (const Unsupported& unsupported) {
    give_up(unsupported.what);
  } catch (const ptx::ParseError& error) {
    give_up(std::string("this program's PTX: ") + error.what());
  } catch (const std::bad_alloc&) {
    give_up("more memory than this computer has");
  }
  if (runtime.tracer) {
    runtime.tracer->end_call(call, result == cudaSuccess ? nullptr : cudaGetErrorName(result));
  }
  if (runtime.book.log.take_news()) {
    runtime.write_record();
  }
  return result;
}

cudaError_t api(const char* name, const std::function<void(Runtime&, HostCall&)>& body) {
  return api_without_device(name, [&](Runtime& runtime, HostCall& call) {
    runtime.errors.repeat_surfaced_fault();
    runtime.failing_calls.before_call(call);
    body(runtime, call);
  });
}

}  // namespace clinic::runtime
