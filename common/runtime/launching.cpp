#include "runtime/launching.hpp"

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "checks/launches.hpp"
#include "checks/outcomes.hpp"
#include "runtime/progress.hpp"

namespace clinic::runtime {
namespace {

// Notes which parameter carries each region, for its name; returns the regions.
std::vector<Region*> note_arguments(Runtime& runtime, const sim::Launch& launch) {
  std::vector<Region*> regions;
  const std::vector<sim::FramePart>& parameters = launch.kernel->parameters;
  for (std::size_t nth = parameters.size(); nth-- > 0;) {
    for (u64 at = 0; at + sizeof(u64) <= parameters[nth].bytes; at += sizeof(u64)) {
      const auto address = sim::load_as<u64>(&launch.arguments[parameters[nth].offset + at]);
      if (Region* region = runtime.device.memory.near(address)) {
        checks::History& history = runtime.book.histories[region->address];
        history.launched = runtime.book.launch_site;
        history.kernel = launch.kernel;
        history.threads = u64{launch.grid.volume()} * launch.block.volume();
        history.parameter = nth;
        history.parameter_offset = address - region->address;
        history.is_whole_parameter = parameters[nth].bytes == sizeof(u64);
        regions.push_back(region);
      }
    }
  }
  return regions;
}

void check_limits(const Runtime& runtime, const sim::Launch& launch, const KnownKernel& known,
                  const Configuration& configuration) {
  const auto refuse_if = [](std::optional<report::Finding> finding, cudaError_t code) {
    if (finding) {
      throw Failure{code, std::move(finding)};
    }
  };
  refuse_if(checks::check_shape(runtime.book, launch),
            CUDART_VERSION < 13000 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue);
  refuse_if(checks::check_launch_bounds(runtime.book, launch), cudaErrorInvalidValue);
  refuse_if(checks::check_shared_size(runtime.book, launch, configuration.shared_bytes,
                                      known.dynamic_shared_limit()),
            cudaErrorInvalidValue);
  const u64 resident =
      u64{sim::kMultiprocessors} *
      known.blocks_per_multiprocessor(launch.block.volume(), configuration.shared_bytes);
  require(!configuration.cooperative || launch.grid.volume() <= resident,
          "a cooperative launch has more blocks than the device can hold at once",
          cudaErrorCooperativeLaunchTooLarge);
}

cudaError_t error_for(sim::Outcome::Status status) {
  switch (status) {
    case sim::Outcome::misaligned_address:
      return cudaErrorMisalignedAddress;
    case sim::Outcome::assertion:
      return cudaErrorAssert;
    case sim::Outcome::trap:
      return cudaErrorLaunchFailure;
    default:
      return cudaErrorIllegalAddress;
  }
}

// A kernel shares memory with the running host through atomics of system scope, and any memory at
// all through a fence of that scope.
bool may_share_with_host(const sim::Kernel& kernel, sim::Intent intent) {
  return std::ranges::any_of(kernel.routines, [&](const sim::Routine* routine) {
    return std::ranges::any_of(routine->steps, [&](const sim::Step& step) {
      const ptx::Instruction& instruction = *step.instruction;
      const bool only_updates = (instruction.opcode == "atom" || instruction.opcode == "red") &&
                                !instruction.has("release") && !instruction.has("acq_rel");
      return instruction.has("sys") && (intent == sim::Intent::update || !only_updates);
    });
  });
}

// While no kernel runs, the device's memory holds only what the host put there.
void append_memory(sim::Memory& memory, const char* path) {
  constexpr std::streamoff kMostBytes = 16 << 20;
  std::ofstream file(path, std::ios::binary | std::ios::app | std::ios::ate);
  for (const Region* region : memory.live_regions()) {
    const auto bytes =
        static_cast<std::streamoff>(region->defined.prefix() / sizeof(double) * sizeof(double));
    if (file.tellp() + bytes <= kMostBytes) {
      file.write(reinterpret_cast<const char*>(region->data), bytes);
    }
  }
}

void run(Runtime& runtime, sim::Launch launch, bool cooperative, Stream& queue) {
  if (runtime.errors.device_is_dead()) {
    return;
  }
  if (static const char* const path = std::getenv(report::kIdleVariable); path != nullptr) {
    append_memory(runtime.device.memory, path);
    return;
  }
  constexpr u64 kGridBarrierBytes = 16;
  Region* const barrier =
      cooperative ? &runtime.device.memory.allocate(Region::Kind::variable, kGridBarrierBytes)
                  : nullptr;
  launch.grid_barrier = cooperative ? barrier->address : 0;
  if (runtime.device.printed.empty()) {
    runtime.unheard_launch = runtime.book.launch_site;
  }
  std::vector<sim::Touch> touched;
  const sim::Footprint::Scope scope{.everything = runtime.streams.are_several(),
                                    .host_visible = runtime.device.memory.has_host_visible()};
  const sim::Outcome outcome = run_showing_progress(runtime.engine, launch, scope, touched);
  runtime.profile.note_launch(runtime.book, launch, outcome);
  if (std::optional<report::Finding> finding =
          checks::describe_outcome(runtime.book, launch, outcome)) {
    runtime.book.log.add(std::move(*finding));
  }
  if (outcome.status == sim::Outcome::over_budget || outcome.status == sim::Outcome::unsupported) {
    runtime.end_run();
  }
  if (outcome.status != sim::Outcome::completed) {
    runtime.errors.kernel_faulted(error_for(outcome.status));
  }
  if (cooperative) {
    runtime.engine.release(*barrier);
  }
  std::erase_if(touched, [&](const sim::Touch& touch) {
    return touch.region->freed || touch.region->kind == Region::Kind::heap ||
           (touch.region->is_host_visible() ? may_share_with_host(*launch.kernel, touch.intent)
                                            : !scope.everything);
  });
  runtime.streams.enqueue(queue, "kernel", runtime.book.launch_site, touched);
}

}  // namespace

u64 KnownKernel::dynamic_shared_limit() const {
  return symbol.dynamic_shared_limit.value_or(
      sim::kDefaultSharedBytes - std::min(kernel.shared_bytes, sim::kDefaultSharedBytes));
}

int KnownKernel::blocks_per_multiprocessor(u64 threads, u64 dynamic_shared) const {
  if (threads == 0 || threads > sim::kMaxThreadsPerBlock ||
      dynamic_shared > dynamic_shared_limit()) {
    return 0;
  }
  return static_cast<int>(
      std::min(sim::resident_blocks(threads),
               (sim::kMaxSharedBytes + sim::kReservedSharedBytes) /
                   (kernel.shared_bytes + dynamic_shared + sim::kReservedSharedBytes)));
}

KnownKernel kernel_at(Runtime& runtime, const void* host_function) {
  const auto found = runtime.modules.kernels.find(host_function);
  const sim::Kernel* kernel =
      found == runtime.modules.kernels.end()
          ? nullptr
          : load(*found->second.module, runtime.device.memory).kernel(found->second.name);
  require(
      kernel != nullptr, "the function is not a kernel",
      host_function == nullptr ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle);
  return {found->second, *kernel};
}

void launch(Runtime& runtime, HostCall& call, const void* host_function,
            const Configuration& configuration, void** arguments) {
  const KnownKernel known = kernel_at(runtime, host_function);
  const auto shape = [](dim3 dim) { return sim::Dim3{dim.x, dim.y, dim.z}; };
  sim::Launch launch{.kernel = &known.kernel,
                     .grid = shape(configuration.grid),
                     .block = shape(configuration.block),
                     .dynamic_shared_bytes = static_cast<sim::u32>(configuration.shared_bytes),
                     .arguments = std::vector<sim::u8>(known.kernel.parameter_bytes),
                     .budget = runtime.budget};
  for (const sim::FramePart parameter : known.kernel.parameters) {
    std::memcpy(&launch.arguments[parameter.offset], *arguments++, parameter.bytes);
  }
  runtime.book.launch_site = call.site();
  if (runtime.tracer) {
    runtime.tracer->note_launch(call, launch);
  }
  runtime.failing_calls.before_launch(call);
  const std::vector<Region*> given = note_arguments(runtime, launch);
  try {
    runtime.streams.stream(configuration.stream);
    check_limits(runtime, launch, known, configuration);
  } catch (const Failure&) {
    for (const Region* region : given) {
      runtime.book.explain(*region);
    }
    runtime.captures.spoil(configuration.stream);
    throw;
  }
  const bool cooperative = configuration.cooperative;
  const auto replay = [&runtime, launch, cooperative](HostCall& captured, cudaStream_t stream) {
    runtime.book.launch_site = captured.site();
    note_arguments(runtime, launch);
    run(runtime, launch, cooperative, runtime.streams.stream(stream));
  };
  if (!runtime.captures.take(call, configuration.stream, replay)) {
    run(runtime, std::move(launch), cooperative, runtime.streams.stream(configuration.stream));
  }
}

}  // namespace clinic::runtime
