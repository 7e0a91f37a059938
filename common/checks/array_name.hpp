// A region and its elements in the user's terms: `tile[3][5]`, never an address.
#pragma once

#include <string>
#include <vector>

#include "checks/casebook.hpp"
#include "checks/declarations.hpp"

namespace clinic::checks {

class ArrayName {
 public:
  // As a kernel knows it; `seen_at` is a line that uses it.
  static ArrayName in_kernel(const Casebook& book, const Region& region, const Location& seen_at);
  // The same, where several of the launch's pointers may lead into the region: by the nearest one
  // below the address that this line mentions.
  static ArrayName in_launch(const Casebook& book, const sim::Launch& launch, const Region& region,
                             u64 address, const Location& seen_at);
  // As the host knows it: by `variable`, or failing that by the one that it was allocated into.
  static ArrayName on_host(const Casebook& book, const Region& region, std::string variable = {});

  [[nodiscard]] std::string whole() const;              // "`tile`", "an allocation"
  [[nodiscard]] std::string element(s64 offset) const;  // "`tile[31]`", "byte 124 of `p`"
  [[nodiscard]] std::string elements(s64 offset, u64 bytes) const;  // "`x[4]` to `x[7]`"
  [[nodiscard]] std::string extent() const;                         // "32 elements", "128 bytes"
  // 0 if that is not known.
  [[nodiscard]] u64 element_bytes() const { return element_bytes_; }
  // The last length of an array with two dimensions or more; otherwise 0.
  [[nodiscard]] s64 columns() const { return lengths_.size() > 1 ? lengths_.back() : 0; }

 private:
  explicit ArrayName(const Region& region) : kind_(region.kind), size_(region.size) {}
  void describe_variable(const Region& region, const Location& seen_at);
  void describe_vector(const Location& declared_at);
  void describe_local(const Location& seen_at);
  void take_shape(const Declaration& declaration, std::string_view source);

  Region::Kind kind_;
  u64 size_;
  std::string name_;
  u64 element_bytes_ = 0;
  u64 start_ = 0;  // Where element 0 is.
  bool is_scalar_ = false;
  std::vector<s64> lengths_;  // Of each dimension, if the declaration tells them all.
};

// What the kernel's source calls a parameter; empty if it cannot be told.
std::string parameter_name(const sim::Kernel& kernel, std::size_t nth);
std::string parameter_type(const sim::Kernel& kernel, std::size_t nth);  // "float const*"

// As the source spells it: the toolkit's cudaMallocHost for typed pointers calls cudaHostAlloc.
std::string allocator_name(const History& history);

// Adds the line that allocated a region, if the host did, as seen from a use of it.
void point_at_allocation(Finding& finding, const Casebook& book, const Region& region,
                         std::string label, const CallSite& use);

}  // namespace clinic::checks
