// The product of an m x k and a k x n matrix, in float.
#include "problems/definitions.hpp"
#include "problems/inputs.hpp"

namespace clinic::problems {
namespace {

std::vector<Array> matmul_inputs(const Shape& shape, std::uint64_t seed) {
  InputDealer dealer(seed);
  return {dealer.floats("a", shape[0], shape[2]), dealer.floats("b", shape[2], shape[1])};
}

Cost matmul_cost(const Shape& shape) {
  const double m = shape[0];
  const double n = shape[1];
  const double k = shape[2];
  return {m * k + k * n + m * n,
          whole_tiles(shape[0]) * whole_tiles(shape[1]) * whole_tiles(shape[2])};
}

}  // namespace

Expected matrix_product(std::string name, const Array& left, const Array& right) {
  Expected product(Array(std::move(name), Element::float32, left.rows, right.cols));
  const auto a = left.as<float>();
  const auto b = right.as<float>();
  const std::size_t depth = left.cols;
  const std::size_t cols = right.cols;
  const double relative_error = roundings_in_sum(static_cast<double>(depth)) * kFloatRounding;
  for (std::size_t row = 0; row < left.rows; ++row) {
    for (std::size_t k = 0; k < depth; ++k) {
      for (std::size_t col = 0; col < cols; ++col) {
        const double term = double{a[row * depth + k]} * b[k * cols + col];
        product.values[row * cols + col].real += term;
        product.bounds[row * cols + col] += std::abs(term) * relative_error;
      }
    }
  }
  return product;
}

Problem matmul_problem() {
  return {.name = "matmul",
          .signature = "void matmul(const float* a, const float* b, float* c, int m, int n, int k)",
          .size_form = "MxNxK",
          .awkward_shapes = {{1, 1, 1},
                             {7, 13, 5},
                             {9, 11, 21},
                             {11, 9, 19},
                             {15, 17, 33},
                             {17, 15, 31},
                             {31, 33, 17},
                             {33, 31, 15},
                             {32, 64, 32},
                             {1031, 3, 11},
                             {3, 1031, 11},
                             {2, 3, 1031},
                             {131, 127, 9}},
          .instructions_per_step = 4,
          .cost = matmul_cost,
          .inputs = matmul_inputs,
          .reference = [](const Shape& /*shape*/, const std::vector<Array>& inputs) {
            return std::vector{matrix_product("c", inputs[0], inputs[1])};
          }};
}

Problem matmul_device_problem() {
  Problem problem =
      on_device(matmul_problem(), "matmul_device",
                "void matmul(const float* a, const float* b, float* c, int m, int n, int k, "
                "void* workspace, size_t workspace_bytes, cudaStream_t stream)");
  // Rows that are whole 16-byte pieces, in tiles that are not whole.
  problem.awkward_shapes.insert(problem.awkward_shapes.end() - 1, {{133, 140, 36}, {5, 4, 4}});
  return problem;
}

// The same, with sums long enough to be given to tensor cores.
Problem matmul_tensor_problem() {
  Problem problem = matmul_device_problem();
  problem.name = "matmul_tensor";
  problem.awkward_shapes = {{1, 1, 1},     {7, 13, 5},   {1, 1, 129},   {32, 64, 128},
                            {2179, 3, 67}, {2, 3, 1031}, {3, 263, 131}, {131, 127, 65}};
  return problem;
}

}  // namespace clinic::problems
