// A row vector times a matrix: y = x B, in float.
#include <fmt/format.h>

#include "problems/definitions.hpp"
#include "problems/inputs.hpp"

namespace clinic::problems {
namespace {

std::vector<Array> vecmat_inputs(const Shape& shape, std::uint64_t seed) {
  InputDealer dealer(seed);
  return {dealer.floats("x", 1, shape[0]), dealer.floats("b", shape[0], shape[1])};
}

// Each column's sum of `term(row, col)` over the first `rows` rows.
template <typename Term>
std::vector<Value> column_sums(std::size_t rows, std::size_t cols, Term term) {
  std::vector<Value> sums(cols);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t col = 0; col < cols; ++col) sums[col].real += term(row, col);
  }
  return sums;
}

std::vector<Lookalike> vecmat_mistakes(std::span<const float> x, std::span<const float> b) {
  const std::size_t rows = x.size();
  const std::size_t cols = b.size() / rows;
  std::vector<Lookalike> mistakes{{"they are what the transpose of `b` would give",
                                   column_sums(rows, cols, [&](std::size_t row, std::size_t col) {
                                     return double{x[row]} * b[col * rows + row];
                                   })}};
  if (cols <= rows) {
    mistakes.push_back({"each is what one element of `x`, used for every row, would give",
                        column_sums(rows, cols, [&](std::size_t row, std::size_t col) {
                          return double{x[col]} * b[row * cols + col];
                        })});
  }
  for (const std::size_t tile : {16, 32, 64, 128, 256}) {
    const std::size_t whole = rows / tile * tile;
    if (whole == 0 || whole == rows) continue;
    mistakes.push_back({fmt::format("they are what the first {} rows alone would give", whole),
                        column_sums(whole, cols, [&](std::size_t row, std::size_t col) {
                          return double{x[row]} * b[row * cols + col];
                        })});
  }
  return mistakes;
}

std::vector<Expected> vecmat_reference(const Shape& /*shape*/, const std::vector<Array>& inputs) {
  Expected y = matrix_product("y", inputs[0], inputs[1]);
  y.lookalikes = vecmat_mistakes(inputs[0].as<float>(), inputs[1].as<float>());
  return {std::move(y)};
}

}  // namespace

Problem vecmat_problem() {
  return {.name = "vecmat",
          .signature = "void vecmat(const float* x, const float* b, float* y, int rows, int cols)",
          .size_form = "ROWSxCOLS",
          .awkward_shapes = matrix_shapes({13, 7}, {{256, 32}, {2053, 3}, {2, 2053}, {263, 257}},
                                          /*tall_first=*/true),
          .instructions_per_step = 32,
          .cost =
              [](const Shape& shape) {
                return Cost{(shape[0] + 1.0) * (shape[1] + 1.0),
                            whole_tiles(shape[0]) * whole_tiles(shape[1])};
              },
          .inputs = vecmat_inputs,
          .reference = vecmat_reference};
}

Problem vecmat_device_problem() {
  Problem problem =
      on_device(vecmat_problem(), "vecmat_device",
                "void vecmat(const float* x, const float* b, float* y, int rows, int cols, "
                "void* workspace, size_t workspace_bytes, cudaStream_t stream)");
  // Wide loads must also cope with rows that are a multiple of 8 bytes, but not of 16.
  problem.awkward_shapes.insert(problem.awkward_shapes.end() - 1, {{1031, 6}, {37, 134}});
  return problem;
}

}  // namespace clinic::problems
