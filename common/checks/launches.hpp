// invalid-launch: a grid, a block or a shared size outside the device's limits.
#pragma once

#include "checks/casebook.hpp"

namespace clinic::checks {

std::optional<Finding> check_shape(const Casebook& book, const sim::Launch& launch);
std::optional<Finding> check_launch_bounds(const Casebook& book, const sim::Launch& launch);
std::optional<Finding> check_shared_size(const Casebook& book, const sim::Launch& launch,
                                         u64 dynamic_bytes, u64 allowed);

}  // namespace clinic::checks
