// How far the grading of a class has come: a bar on a terminal, or else a line for each tenth.
#pragma once

#include <chrono>
#include <cstddef>
#include <string_view>

#include "grader/classroom/marking/marking.hpp"

namespace clinic::cli {

// It writes to standard error.
class GradeMeter {
 public:
  GradeMeter(std::size_t files, std::string_view how);
  ~GradeMeter();
  GradeMeter(const GradeMeter&) = delete;
  GradeMeter& operator=(const GradeMeter&) = delete;

  void operator()(std::size_t done, const classroom::Failures& failures);

 private:
  std::size_t files_;
  bool on_screen_;
  std::size_t tenths_shown_ = 0;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace clinic::cli
