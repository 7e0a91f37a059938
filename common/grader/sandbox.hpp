// Confining the processes that compile and run a student's code. docs/sandbox.md says how.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

#include "grader/files.hpp"
#include "grader/process.hpp"
#include "grader/sandbox_view.hpp"

namespace clinic::grader {

inline constexpr const char* kSourceName = "kernel.cu";

enum class Confinement : std::uint8_t {
  bubblewrap,
  // For root in a grading platform's own container, which allows no namespaces.
  platform_container,
};

struct SandboxSettings {
  Confinement confinement = Confinement::bubblewrap;
  // Files and folders to keep out of sight even if they lie among the system's or the toolchain's:
  // the submissions, the results. The course's lessons and solutions always are.
  std::vector<std::filesystem::path> hidden;
  std::size_t memory_bytes = std::size_t{1} << 30U;  // For one compile or trial, in all.
};

// Made once, and shared by any number of threads.
class Sandbox {
 public:
  // Throws std::runtime_error, saying why and what to do, if this machine cannot confine a process.
  explicit Sandbox(SandboxSettings settings);

 private:
  friend class Cell;

  void require_unreadable() const;
  void try_toolchain() const;

  SandboxSettings settings_;
  View for_tools_;
  View for_programs_;
};

// One student's file, alone in a folder. Each command that runs here gets a sandbox of its own, in
// which it can read that folder and the toolchain.
class Cell {
 public:
  Cell(const Sandbox& sandbox, std::string_view source_text);

  [[nodiscard]] std::filesystem::path source() const { return folder_ / kSourceName; }
  [[nodiscard]] std::filesystem::path build_folder() const { return folder_ / "build"; }

  // Like run_process, but the command may write only in `writable`, inherits no variable, and is
  // named by its whole path. Its limits hold for all that it starts, and are lowered to the
  // sandbox's. Throws std::runtime_error if the machine is at fault.
  ProcessResult run(Command& command, const std::filesystem::path& writable,
                    const std::stop_token& stop = {}) const;

  // Takes this machine's folders out of the text.
  [[nodiscard]] std::string without_paths(std::string text) const;

 private:
  [[nodiscard]] std::vector<std::string> launcher(const Command& command, const View& view,
                                                  const std::filesystem::path& writable) const;

  const Sandbox& sandbox_;
  ScratchFolder scratch_;
  std::filesystem::path folder_;
  unsigned user_ = 0;  // In a platform's container, the user and group that its commands run as.
};

// Runs the command in the cell or, if that is null, unconfined. Either way, it throws
// std::runtime_error if the command lacked disk space or was ended from outside.
ProcessResult run_in(const Cell* cell, Command& command, const std::filesystem::path& writable,
                     const std::stop_token& stop);

}  // namespace clinic::grader
