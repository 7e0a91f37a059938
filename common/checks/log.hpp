// The findings of a run, in the order in which they arose, and one of a kind for each source line.
#pragma once

#include <cstdint>
#include <vector>

#include "report/finding.hpp"

namespace clinic::checks {

class Log {
 public:
  // Returns the finding's number. If one like it is known, that one is only counted again.
  std::size_t add(report::Finding finding, std::uint64_t times = 1);
  void retract(std::size_t number);

  [[nodiscard]] std::vector<report::Finding> findings() const;
  [[nodiscard]] bool has_errors() const;
  // Whether anything but a count has changed since the last call.
  bool take_news();

 private:
  struct Entry {
    report::Finding finding;
    std::uint64_t times = 0;
  };

  std::vector<Entry> entries_;
  bool news_ = false;
};

}  // namespace clinic::checks
