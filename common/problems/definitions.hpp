// The problems' definitions, and what they share.
#pragma once

#include <cmath>

#include "problems/problem.hpp"

namespace clinic::problems {

Problem matrix_add_problem();
Problem shifted_add_problem();
Problem vecmat_problem();
Problem vecmat_device_problem();
Problem matmul_problem();
Problem matmul_device_problem();
Problem matmul_tensor_problem();
Problem compound_problem();
Problem compound_device_problem();
Problem returns_program_problem();
Problem gram_problem();
Problem gram_device_problem();

// The awkward shapes of a problem with two extents: 1x1, `primes`, one less and one more than tiles
// of 10, 16 and 32, both ways round, and then its `own`.
inline std::vector<Shape> matrix_shapes(const Shape& primes, const std::vector<Shape>& own,
                                        bool tall_first = false) {
  std::vector<Shape> shapes{{1, 1}, primes};
  const int lean = tall_first ? 1 : -1;
  for (const int tile : {10, 16, 32}) {
    shapes.insert(shapes.end(), {{tile + lean, tile - lean}, {tile - lean, tile + lean}});
  }
  shapes.insert(shapes.end(), own.begin(), own.end());
  return shapes;
}

// The same problem, for a function that takes device pointers.
inline Problem on_device(Problem problem, std::string_view name, std::string_view signature) {
  problem.name = name;
  problem.entry = Entry::device_function;
  problem.signature = signature;
  return problem;
}

// The relative error of one rounding.
inline constexpr double kFloatRounding = 0x1p-24;
inline constexpr double kDoubleRounding = 0x1p-53;

// How many roundings' worth of error a sum of `terms` products may gather, in any order, relative
// to the sum of the products' magnitudes. The worst case is `terms`, but it needs every rounding to
// go the same way and would hide a dropped term. Roundings of random data partly cancel, so they
// grow as the root; this covers the worst case outright up to 23 terms.
inline double roundings_in_sum(double terms) { return 4 * (std::sqrt(terms) + 1); }

// An extent as a kernel with the largest usual tile sees it.
inline double whole_tiles(int extent) { return std::ceil(extent / 32.0) * 32; }

// The product of two float matrices, computed in double, as an output called `name`.
Expected matrix_product(std::string name, const Array& left, const Array& right);

}  // namespace clinic::problems
