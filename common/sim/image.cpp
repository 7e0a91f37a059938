#include "sim/image.hpp"

#include <algorithm>

#include "ptx/blocks.hpp"
#include "sim/binder.hpp"

namespace clinic::sim {
namespace {

bool may_communicate(const ptx::Module& module, const ptx::Instruction& instruction) {
  const std::string& opcode = instruction.opcode;
  const auto is_clock = [&](const ptx::Operand& input) {
    return input.kind == ptx::Operand::special &&
           (module.special_names[input.index].starts_with("%clock") ||
            module.special_names[input.index].starts_with("%globaltimer"));
  };
  const bool is_strong = opcode == "atom" || opcode == "red" || instruction.has("volatile") ||
                         instruction.has("relaxed") || instruction.has("acquire") ||
                         instruction.has("release");
  return (is_strong && !instruction.has("shared")) || opcode == "membar" || opcode == "fence" ||
         std::ranges::any_of(instruction.inputs, is_clock);
}

}  // namespace

Image::Image(ptx::Module module, Memory& memory)
    : module_(std::move(module)),
      regions_(module_.variables.size()),
      shared_numbers_(module_.variables.size()),
      routines_(module_.functions.size()) {
  for (std::size_t index = 0; index < regions_.size(); ++index) {
    const ptx::Variable& variable = module_.variables[index];
    if (variable.space == Space::global || variable.space == Space::constant) {
      auto kind = variable.managed ? Region::Kind::managed : Region::Kind::variable;
      kind = variable.space == Space::constant ? Region::Kind::constant : kind;
      regions_[index] = &memory.allocate(kind, variable.size);
      regions_[index]->variable = &variable;
    }
  }
  initialize_variables();
}

void Image::reset_variables() {
  for (Region* region : regions_) {
    if (region != nullptr) {
      std::fill_n(region->data, region->size, 0);
      region->defined.set(0, region->size, kDefined);
    }
  }
  initialize_variables();
}

void Image::initialize_variables() {
  for (Region* region : regions_) {
    if (region == nullptr) {
      continue;
    }
    std::ranges::copy(region->variable->initial, region->data);
    for (const ptx::Relocation& relocation : region->variable->relocations) {
      const u64 bits = address_of(relocation.target) >> relocation.shift;
      std::memcpy(region->data + relocation.offset, &bits, relocation.bytes);
    }
  }
}

Region* Image::variable(std::string_view name) const {
  const auto found = std::ranges::find_if(regions_, [&](const Region* region) {
    return region != nullptr && region->variable->name == name;
  });
  return found == regions_.end() ? nullptr : *found;
}

u64 Image::address_of(const ptx::Operand& operand) {
  if (operand.kind == ptx::Operand::function) {
    return kFunctionWindow + operand.index;
  }
  if (const Region* region = regions_[operand.index]) {
    return region->address + operand.value;
  }
  u32& number = shared_numbers_[operand.index];
  if (number == 0) {
    number = module_.variables[operand.index].external ? 1 : ++last_shared_number_;
  }
  return shared_address(number) + operand.value;
}

const Routine* Image::routine(u64 function) const {
  return function < routines_.size() ? routines_[function].get() : nullptr;
}

const Kernel* Image::kernel(std::string_view name) {
  if (const auto known = kernels_.find(name); known != kernels_.end()) {
    return &known->second;
  }
  const auto found = std::ranges::find(module_.functions, name, &ptx::Function::name);
  if (found == module_.functions.end() || !found->is_kernel || !found->is_defined) {
    return nullptr;
  }
  return &kernels_.emplace(name, prepare_kernel(found - module_.functions.begin())).first->second;
}

Kernel Image::prepare_kernel(u32 index) {
  Kernel kernel{.image = this, .function = &module_.functions[index]};
  std::vector<u32> functions{index};
  for (std::size_t next = 0; next < functions.size(); ++next) {
    kernel.routines.push_back(&prepare_routine(functions[next]));
    for (const ptx::Instruction& instruction : module_.functions[functions[next]].code) {
      survey(instruction, kernel, functions);
    }
  }
  kernel.parameters = kernel.routines.front()->parameters;
  if (!kernel.parameters.empty()) {
    kernel.parameter_bytes = kernel.parameters.back().offset + kernel.parameters.back().bytes;
  }
  for (const u32 variable : kernel.shared_variables) {
    kernel.shared_bytes +=
        module_.variables[variable].reserved ? 0 : module_.variables[variable].size;
  }
  kernel.writes = ptx::possible_writes(module_, *kernel.function);
  for (std::size_t callee = 1; callee < functions.size(); ++callee) {
    const ptx::Writes writes = ptx::possible_writes(module_, module_.functions[functions[callee]]);
    kernel.writes.anywhere |= writes.anywhere;
    std::ranges::copy(writes.roots, std::back_inserter(kernel.writes.roots));
  }
  return kernel;
}

// Notes the shared arrays and the functions that an instruction brings into a kernel.
void Image::survey(const ptx::Instruction& instruction, Kernel& kernel,
                   std::vector<u32>& functions) {
  const auto reach = [&](u32 index) {
    const ptx::Function& callee = module_.functions[index];
    kernel.independent_blocks &= callee.is_defined || callee.name == "__assertfail";
    if (callee.is_defined && !callee.is_kernel && std::ranges::count(functions, index) == 0) {
      functions.push_back(index);
    }
  };
  if (may_communicate(module_, instruction)) {
    kernel.independent_blocks = false;
    kernel.uses_flags |= instruction.opcode == "ld" || instruction.has("exch");
  }
  for (const ptx::Operand& input : instruction.inputs) {
    if (input.kind == ptx::Operand::function) {
      reach(input.index);
    } else if (input.kind == ptx::Operand::variable &&
               module_.variables[input.index].space == Space::shared) {
      address_of(input);
      if (module_.variables[input.index].external) {
        kernel.dynamic_shared = &module_.variables[input.index];
      } else {
        kernel.shared_variables.insert(input.index);
      }
    }
  }
  if (instruction.opcode == "call" && !instruction.inputs.empty() &&
      instruction.inputs.front().kind == ptx::Operand::reg) {
    for (u32 index = 0; index < module_.functions.size(); ++index) {
      reach(index);
    }
  }
}

const Routine& Image::prepare_routine(u32 index) {
  if (!routines_[index]) {
    ptx::Function& function = module_.functions[index];
    ptx::order_for_reconvergence(function);
    routines_[index] = std::make_unique<Routine>(bind_routine(*this, function, step_count_));
    step_count_ += routines_[index]->steps.size() + 1;  // One id is left for its end.
  }
  return *routines_[index];
}

}  // namespace clinic::sim
