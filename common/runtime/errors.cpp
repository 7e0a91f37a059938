#include "runtime/errors.hpp"

#include <fmt/format.h>

#include <utility>

#include "checks/discarded_results.hpp"

namespace clinic::runtime {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

}  // namespace

cudaError_t Errors::fail(checks::HostCall& call, Failure failure) {
  last_error = failure.code;
  if (!failure.finding && failure.reason.empty()) {
    return failure.code;
  }
  const report::Location where = call.site().line();
  const bool is_launch = std::string_view(call.name) == kChevronLaunch;
  const bool ignored = is_launch || checks::discards_result(where, call.name);
  const char* const code = cudaGetErrorName(failure.code);
  if (failure.finding) {
    failure.finding->notes.push_back(
        fmt::format("{} fails with {}{}", call.name, code,
                    ignored && !is_launch ? ", and its result is not checked" : ""));
    log_.add(std::move(*failure.finding));
  } else if (ignored) {
    unchecked_.push_back(log_.add(
        {.kind = report::Kind::unchecked_error,
         .message = fmt::format("{} fails with {}, and the program carries on as if it had not",
                                call.name, code),
         .locations = {where},
         .notes = {failure.reason},
         .help = "test the result of every CUDA call, and cudaGetLastError() after every launch"}));
  } else {
    log_.add({.kind = report::Kind::invalid_call,
              .severity = report::Severity::note,
              .message = fmt::format("{} fails with {}: {}", call.name, code, failure.reason),
              .locations = {where}});
  }
  return failure.code;
}

cudaError_t Errors::look(bool reset) {
  for (const std::size_t finding : std::exchange(unchecked_, {})) {
    log_.retract(finding);
  }
  const cudaError_t code = last_error;
  last_error = reset ? cudaSuccess : last_error;
  return code;
}

void Errors::surface_fault() {
  surfaced_ = device_is_dead();
  repeat_surfaced_fault();
}

void Errors::repeat_surfaced_fault() const {
  if (surfaced_) {
    throw Failure{fault_};
  }
}

void Errors::reset_device() {
  last_error = cudaSuccess;
  surfaced_ = device_is_dead();
  fault_ = surfaced_ ? cudaErrorDevicesUnavailable : cudaSuccess;
}

}  // namespace clinic::runtime
