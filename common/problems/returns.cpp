// Compounding percentage returns: as a function, and as a whole program that first multiplies
// asset weights by the assets' returns.
#include <algorithm>

#include "problems/compounding.hpp"
#include "problems/definitions.hpp"
#include "problems/inputs.hpp"

namespace clinic::problems {
namespace {

// A power of two for the size of a return, such that the total after `periods` of them stays within
// a few tens of percent. Otherwise it would sink to -100%, where every answer looks alike.
float return_scale(double periods, double terms_per_return) {
  const double percent = std::min(4.0, 64 / std::sqrt(periods)) / std::sqrt(terms_per_return);
  return std::ldexp(1.0F, std::ilogb(percent));
}

Expected compounded(std::string name, const Array& like, const std::vector<Value>& returns) {
  Expected total(Array(std::move(name), Element::float32, like.rows, like.cols));
  Compounding so_far;
  for (std::size_t i = 0; i < returns.size(); ++i) {
    so_far.add(returns[i].real);
    total.values[i].real = so_far.percent();
    total.bounds[i] = so_far.bound();
  }
  return total;
}

std::vector<Array> compound_inputs(const Shape& shape, std::uint64_t seed) {
  return {InputDealer(seed).floats("returns", 1, shape[0], return_scale(shape[0], 1))};
}

std::vector<Expected> compound_reference(const Shape& /*shape*/, const std::vector<Array>& inputs) {
  std::vector<Value> returns(inputs[0].cells());
  for (std::size_t i = 0; i < returns.size(); ++i) returns[i] = inputs[0].at(i);
  return {compounded("total", inputs[0], returns)};
}

std::vector<Array> program_inputs(const Shape& shape, std::uint64_t seed) {
  const double n = shape[0];
  InputDealer dealer(seed);
  return {dealer.floats("AW.dat", shape[0], shape[1]),
          dealer.floats("RR.dat", shape[1], shape[0], return_scale(n * n, shape[1]))};
}

// Both "%f" (six decimals) and "%g" (six digits) are exact enough.
void allow_for_printing(Expected& output) {
  for (std::size_t i = 0; i < output.values.size(); ++i) {
    output.bounds[i] += 1e-6 + 1e-5 * std::abs(output.values[i].real);
  }
}

std::vector<Expected> program_reference(const Shape& /*shape*/, const std::vector<Array>& inputs) {
  Expected product = matrix_product("DC.dat", inputs[0], inputs[1]);
  Expected percent = compounded("CC.dat", product.blank, product.values);
  Expected basis_points = percent;
  basis_points.blank.name = "CCbp.dat";
  for (Value& value : basis_points.values) value.real *= 100;
  for (double& bound : basis_points.bounds) bound *= 100;

  std::vector outputs{std::move(product), std::move(percent), std::move(basis_points)};
  for (Expected& output : outputs) allow_for_printing(output);
  return outputs;
}

Cost program_cost(const Shape& shape) {
  const double n = shape[0];
  return {2 * n * shape[1] + 3 * n * n,
          whole_tiles(shape[0]) * whole_tiles(shape[0]) * whole_tiles(shape[1])};
}

}  // namespace

Problem compound_problem() {
  return {.name = "compound",
          .signature = "void compound(const float* returns, float* total, int n)",
          .size_form = "N",
          .awkward_shapes = {{1},
                             {7},
                             {9},
                             {11},
                             {15},
                             {17},
                             {31},
                             {33},
                             {255},
                             {257},
                             {1023},
                             {1024},
                             {1025},
                             {20011}},
          .instructions_per_step = 256,
          .suits_one_block = true,
          .cost =
              [](const Shape& shape) {
                return Cost{2.0 * shape[0], whole_tiles(shape[0])};
              },
          .inputs = compound_inputs,
          .reference = compound_reference};
}

Problem compound_device_problem() {
  Problem problem =
      on_device(compound_problem(), "compound_device",
                "void compound(const float* returns, float* total, size_t n, void* workspace, "
                "size_t workspace_bytes, cudaStream_t stream)");
  // Tiles are much larger where speed matters.
  problem.awkward_shapes.insert(problem.awkward_shapes.end(), {{8190}, {16384}, {65537}});
  problem.suits_one_block = false;
  return problem;
}

Problem returns_program_problem() {
  return {.name = "returns_program",
          .entry = Entry::program,
          .signature = "int main()",
          .size_form = "NxK",
          .awkward_shapes = matrix_shapes({7, 13}, {{16, 32}, {2, 1031}, {67, 2}}),
          .instructions_per_step = 8,
          .cost = program_cost,
          .inputs = program_inputs,
          .reference = program_reference};
}

}  // namespace clinic::problems
