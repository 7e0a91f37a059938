// The Gram matrix C = A^H A of a complex double matrix.
#include <algorithm>

#include "problems/definitions.hpp"
#include "problems/inputs.hpp"

namespace clinic::problems {
namespace {

struct WideSum {
  long double real = 0;
  long double imag = 0;
};

// The cells on and above the diagonal. Rows are taken a batch at a time, so that the batch stays in
// the cache and a cell's sum in registers.
std::vector<WideSum> upper_triangle(const Array& matrix) {
  constexpr std::size_t kBatch = 64;
  const auto a = matrix.as<Value>();
  const std::size_t cols = matrix.cols;
  std::vector<WideSum> sums(cols * cols);
  for (std::size_t first = 0; first < matrix.rows; first += kBatch) {
    const std::size_t last = std::min(first + kBatch, matrix.rows);
    for (std::size_t i = 0; i < cols; ++i) {
      for (std::size_t j = i; j < cols; ++j) {
        long double real = 0;
        long double imag = 0;
        for (std::size_t row = first; row < last; ++row) {
          const long double left_real = a[row * cols + i].real;
          const long double left_imag = a[row * cols + i].imag;
          const Value& right = a[row * cols + j];
          real += left_real * right.real + left_imag * right.imag;
          imag += left_real * right.imag - left_imag * right.real;
        }
        sums[i * cols + j].real += real;
        sums[i * cols + j].imag += imag;
      }
    }
  }
  return sums;
}

std::vector<Expected> gram_reference(const Shape& shape, const std::vector<Array>& inputs) {
  const std::size_t cols = inputs[0].cols;
  const std::vector<WideSum> sums = upper_triangle(inputs[0]);
  // Each part sums two products a row. The factor 4 admits the three-product form of a complex
  // multiplication, whose intermediate terms are larger.
  const double relative_error = 4 * roundings_in_sum(2.0 * shape[0]) * kDoubleRounding;
  Expected c(Array("c", Element::complex128, cols, cols));
  for (std::size_t i = 0; i < cols; ++i) {
    for (std::size_t j = 0; j < cols; ++j) {
      const WideSum& sum = sums[std::min(i, j) * cols + std::max(i, j)];
      c.values[i * cols + j] = {static_cast<double>(sum.real),
                                static_cast<double>(i <= j ? sum.imag : -sum.imag)};
      // By Cauchy-Schwarz, the two columns' norms bound the sum of the terms' magnitudes.
      const auto norms = static_cast<double>(sums[i * cols + i].real * sums[j * cols + j].real);
      c.bounds[i * cols + j] = relative_error * std::sqrt(norms);
    }
  }
  return {std::move(c)};
}

Cost gram_cost(const Shape& shape) {
  const double cols = shape[1];
  return {(shape[0] + cols) * cols,
          whole_tiles(shape[0]) * whole_tiles(shape[1]) * whole_tiles(shape[1])};
}

}  // namespace

Problem gram_problem() {
  return {
      .name = "gram",
      .signature = "void gram(const cuDoubleComplex* a, cuDoubleComplex* c, int rows, int cols)",
      .size_form = "ROWSxCOLS",
      .awkward_shapes = matrix_shapes({13, 7}, {{64, 32}, {4099, 5}, {3, 67}, {131, 65}}),
      // Four times a plain kernel's count, yet short of one that runs its loop 16 times too long.
      .instructions_per_step = 1.5,
      .cost = gram_cost,
      .inputs =
          [](const Shape& shape, std::uint64_t seed) {
            return std::vector{InputDealer(seed).complex_doubles("a", shape[0], shape[1])};
          },
      .reference = gram_reference};
}

Problem gram_device_problem() {
  return on_device(gram_problem(), "gram_device",
                   "void gram(const cuDoubleComplex* a, cuDoubleComplex* c, int rows, int cols, "
                   "void* workspace, size_t workspace_bytes, cudaStream_t stream)");
}

}  // namespace clinic::problems
