// Recognizes the setting of a bit field, which reads the word around it, written or not.
#pragma once

#include <vector>

#include "ptx/module.hpp"

namespace clinic::ptx {

// For each instruction: whether it replaces some fixed bits of a loaded word that is then stored
// back. Outside local memory an `or` does not count: `flags[i] |= 1` needs its flags cleared first.
std::vector<bool> bit_field_updates(const Function& function);

}  // namespace clinic::ptx
