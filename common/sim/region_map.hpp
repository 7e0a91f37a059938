// What an observer keeps for each region. It is looked up at every access, so the last few
// answers are remembered.
#pragma once

#include <unordered_map>

#include "sim/region.hpp"

namespace clinic::sim {

template <class Value>
class RegionMap {
 public:
  Value& operator[](const Region* region) {
    auto& [key, value] = recent_[reinterpret_cast<u64>(region) * kMix >> (64 - kRecentBits)];
    if (key != region) [[unlikely]] {
      value = &values_[region];
      key = region;
    }
    return *value;
  }

  void erase(const Region* region) {
    values_.erase(region);
    recent_ = {};
  }

  void clear() {
    values_.clear();
    recent_ = {};
  }

 private:
  static constexpr int kRecentBits = 6;

  std::unordered_map<const Region*, Value> values_;
  std::array<std::pair<const Region*, Value*>, 1 << kRecentBits> recent_{};
};

}  // namespace clinic::sim
