// A PTX module loaded into the device: its variables have addresses, and its kernels are made ready
// to run when they are first asked for.
#pragma once

#include <map>
#include <memory>
#include <set>

#include "ptx/flow.hpp"
#include "sim/memory.hpp"
#include "sim/step.hpp"

namespace clinic::sim {

struct Kernel {
  const Image* image = nullptr;
  const ptx::Function* function = nullptr;
  std::vector<const Routine*> routines;  // Its own first, then all that it may call.
  std::vector<FramePart> parameters;
  u32 parameter_bytes = 0;
  std::set<u32> shared_variables;  // The fixed-size ones.
  const ptx::Variable* dynamic_shared = nullptr;
  u64 shared_bytes = 0;
  ptx::Writes writes;
  // Its blocks have no means of talking to each other or to the host, so any order will do.
  bool independent_blocks = true;
  bool uses_flags = false;  // Its blocks may wait for words that other blocks set.
};

class Image {
 public:
  Image(ptx::Module module, Memory& memory);
  Image(const Image&) = delete;
  Image& operator=(const Image&) = delete;

  [[nodiscard]] const ptx::Module& module() const { return module_; }
  [[nodiscard]] u32 step_count() const { return step_count_; }

  const Kernel* kernel(std::string_view name);  // Null if there is none.
  [[nodiscard]] Region* variable(std::string_view name) const;
  [[nodiscard]] Region* variable(u32 index) const { return regions_[index]; }
  void reset_variables();

  // Null unless some kernel that was asked for may call it.
  [[nodiscard]] const Routine* routine(u64 function) const;
  // Shared arrays are numbered from 2; all those that the launch sizes are number 1.
  [[nodiscard]] u32 shared_number(u32 variable) const { return shared_numbers_[variable]; }
  // The address of a function or of a variable outside the frames, in its own space.
  u64 address_of(const ptx::Operand& operand);

 private:
  void initialize_variables();
  Kernel prepare_kernel(u32 index);
  const Routine& prepare_routine(u32 index);
  void survey(const ptx::Instruction& instruction, Kernel& kernel, std::vector<u32>& functions);

  ptx::Module module_;
  std::vector<Region*> regions_;
  std::vector<u32> shared_numbers_;
  u32 last_shared_number_ = 1;
  std::vector<std::unique_ptr<Routine>> routines_;
  std::map<std::string, Kernel, std::less<>> kernels_;
  u32 step_count_ = 0;
};

}  // namespace clinic::sim
