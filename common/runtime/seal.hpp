// Telling the runtime's own record from one that the program wrote in its place. Whoever starts the
// program leaves a key beside the record's path. The runtime takes it away before the program's
// code runs, and keeps a seal beside each record.
#pragma once

#include <functional>
#include <string>

namespace clinic::runtime {

inline constexpr const char* kKeySuffix = ".key";
inline constexpr const char* kSealSuffix = ".seal";

// No stronger than it need be: the key stays in the program's own memory.
inline std::string seal_of(const std::string& record, const std::string& key) {
  return std::to_string(std::hash<std::string>()(key + record + key));
}

}  // namespace clinic::runtime
