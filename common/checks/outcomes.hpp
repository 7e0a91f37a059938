// What ends a launch early without any checker having seen why.
#pragma once

#include "checks/casebook.hpp"

namespace clinic::checks {

// too-much-work, unsupported or crash. A bad access has its own finding already.
std::optional<Finding> describe_outcome(const Casebook& book, const sim::Launch& launch,
                                        const sim::Outcome& outcome);

Finding unsupported(const std::string& what, Location where);

}  // namespace clinic::checks
