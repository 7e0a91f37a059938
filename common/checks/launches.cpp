#include "checks/launches.hpp"

#include <fmt/format.h>

#include "checks/wording.hpp"

namespace clinic::checks {
namespace {

Finding invalid_launch(const Casebook& book, const sim::Launch& launch, const std::string& why,
                       std::string help) {
  return {
      .kind = Kind::invalid_launch,
      .message = fmt::format("`{}` never runs: {}", short_name(launch.kernel->function->name), why),
      .locations = {book.launch_site.line()},
      .help = std::move(help)};
}

bool fits(sim::Dim3 shape, sim::Dim3 limit) {
  return shape.x <= limit.x && shape.y <= limit.y && shape.z <= limit.z;
}

}  // namespace

std::optional<Finding> check_shape(const Casebook& book, const sim::Launch& launch) {
  const auto refuse = [&](const std::string& why, std::string help) {
    return invalid_launch(book, launch, why, std::move(help));
  };
  if (launch.grid.volume() == 0) {
    return refuse(fmt::format("its grid has {} blocks", shape_name(launch.grid)),
                  "integer division rounds down: use (n + threads - 1) / threads in each "
                  "dimension, and 1 in a dimension that is not used");
  }
  if (launch.block.volume() == 0) {
    return refuse(fmt::format("its blocks have {} threads", shape_name(launch.block)),
                  "every dimension of a block is at least 1");
  }
  if (launch.block.volume() > sim::kMaxThreadsPerBlock) {
    const std::string shape = shape_name(launch.block);
    const std::string total = std::to_string(launch.block.volume());
    return refuse(
        fmt::format("its blocks have {} threads, and the limit is {}",
                    shape == total ? total : shape + " = " + total, sim::kMaxThreadsPerBlock),
        "a launch is <<<blocks, threads in a block>>>; use more blocks of fewer threads");
  }
  if (!fits(launch.block, sim::kMaxBlock)) {
    return refuse(fmt::format("its blocks have {} threads, and the limit is {} in z",
                              shape_name(launch.block), sim::kMaxBlock.z),
                  "put the long dimension in x");
  }
  if (!fits(launch.grid, sim::kMaxGrid)) {
    return refuse(fmt::format("its grid has {} blocks, and the limit is {}",
                              shape_name(launch.grid), shape_name(sim::kMaxGrid)),
                  "put the long dimension in x, or let each block loop over several tiles");
  }
  return std::nullopt;
}

std::optional<Finding> check_launch_bounds(const Casebook& book, const sim::Launch& launch) {
  const u64 bound = launch.kernel->function->max_threads;
  if (bound == 0 || launch.block.volume() <= bound) {
    return std::nullopt;
  }
  return invalid_launch(
      book, launch,
      fmt::format("its blocks have {} threads, and its __launch_bounds__ allow {}",
                  launch.block.volume(), bound),
      "launch smaller blocks, or raise the bound");
}

std::optional<Finding> check_shared_size(const Casebook& book, const sim::Launch& launch,
                                         u64 dynamic_bytes, u64 allowed) {
  if (launch.kernel->shared_bytes >
      sim::kDefaultSharedBytes) {  // Some versions of ptxas let it pass.
    return invalid_launch(book, launch,
                          fmt::format("its __shared__ arrays take {} bytes, and the limit is {}",
                                      launch.kernel->shared_bytes, sim::kDefaultSharedBytes),
                          "work in smaller tiles; only `extern __shared__` memory can be larger, "
                          "after cudaFuncSetAttribute");
  }
  if (dynamic_bytes <= allowed) {
    return std::nullopt;
  }
  return invalid_launch(
      book, launch,
      fmt::format("it asks for {} bytes of shared memory, and may have {}", dynamic_bytes, allowed),
      "work in smaller tiles, or raise the kernel's limit with cudaFuncSetAttribute and "
      "cudaFuncAttributeMaxDynamicSharedMemorySize");
}

}  // namespace clinic::checks
