// What it costs to run a command.
#pragma once

#include <sys/resource.h>

#include <chrono>
#include <stdexcept>

#include "grader/process.hpp"

namespace clinic::benchmarks {

inline double childrens_processor_seconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         1e-6 * static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec);
}

// In seconds, summed over runs. Processor time depends less on what else the machine is doing.
struct Cost {
  double waited = 0;
  double processor = 0;

  // Returns this run's wait.
  double add_run(const grader::Command& command, int status) {
    const double before = childrens_processor_seconds();
    const auto start = std::chrono::steady_clock::now();
    const grader::ProcessResult result = grader::run_process(command);
    const std::chrono::duration<double> wait = std::chrono::steady_clock::now() - start;
    if (result.code != status) throw std::runtime_error(result.output);
    processor += childrens_processor_seconds() - before;
    waited += wait.count();
    return wait.count();
  }
};

}  // namespace clinic::benchmarks
