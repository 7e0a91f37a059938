// Adding two integer matrices, cell by cell or through shifted windows. The answer must be exact.
#include "problems/definitions.hpp"
#include "problems/inputs.hpp"

namespace clinic::problems {
namespace {

// c[r][k] = a[r + a_row][k + a_col] + b[r + b_row][k + b_col] + constant. Both inputs are just
// large enough for b's window.
struct Windows {
  std::size_t a_row = 0;
  std::size_t a_col = 0;
  std::size_t b_row = 0;
  std::size_t b_col = 0;
  int constant = 0;
};

constexpr Windows kAligned{};
constexpr Windows kShifted{.a_row = 1, .a_col = 2, .b_row = 3, .b_col = 4, .constant = 13};

template <const Windows& windows>
std::vector<Array> add_inputs(const Shape& shape, std::uint64_t seed) {
  const std::size_t rows = shape[0] + windows.b_row;
  const std::size_t cols = shape[1] + windows.b_col;
  InputDealer dealer(seed);
  return {dealer.ints("a", rows, cols, 2 * rows * cols),
          dealer.ints("b", rows, cols, 2 * rows * cols)};
}

// `width` is the length of the inputs' rows.
template <const Windows& windows>
std::vector<Value> window_sums(const Shape& shape, const Array& left, const Array& right,
                               std::size_t width) {
  const auto a = left.as<int>();
  const auto b = right.as<int>();
  const std::size_t rows = shape[0];
  const std::size_t cols = shape[1];
  std::vector<Value> sums(rows * cols);
  for (std::size_t row = 0; row < rows; ++row) {
    for (std::size_t col = 0; col < cols; ++col) {
      sums[row * cols + col].real = a[(row + windows.a_row) * width + col + windows.a_col] +
                                    b[(row + windows.b_row) * width + col + windows.b_col] +
                                    windows.constant;
    }
  }
  return sums;
}

template <const Windows& windows>
std::vector<Expected> add_reference(const Shape& shape, const std::vector<Array>& inputs) {
  const Array& a = inputs[0];
  const Array& b = inputs[1];
  Expected c(Array("c", Element::int32, shape[0], shape[1]));
  c.values = window_sums<windows>(shape, a, b, a.cols);
  if (a.cols == c.blank.cols) {
    c.lookalikes = {
        {"they are what `a + a` would give", window_sums<windows>(shape, a, a, a.cols)},
        {"they are what `b + b` would give", window_sums<windows>(shape, b, b, a.cols)}};
  } else {
    c.lookalikes = {
        {"they are what you would get if the rows of `a` and `b` were as short as those of `c`",
         window_sums<windows>(shape, a, b, c.blank.cols)}};
  }
  return {std::move(c)};
}

template <const Windows& windows>
Problem add_problem(std::string_view name, std::string_view signature) {
  return {.name = name,
          .signature = signature,
          .size_form = "ROWSxCOLS",
          .awkward_shapes = matrix_shapes({7, 13}, {{32, 64}, {1031, 3}, {2, 1033}, {211, 331}}),
          .instructions_per_step = 64,
          .cost =
              [](const Shape& shape) {
                const double rows = shape[0];
                const double cols = shape[1];
                return Cost{rows * cols + 2 * (rows + windows.b_row) * (cols + windows.b_col),
                            whole_tiles(shape[0]) * whole_tiles(shape[1])};
              },
          .inputs = add_inputs<windows>,
          .reference = add_reference<windows>};
}

}  // namespace

Problem matrix_add_problem() {
  return add_problem<kAligned>(
      "matrix_add", "void matrix_add(const int* a, const int* b, int* c, int rows, int cols)");
}

Problem shifted_add_problem() {
  return add_problem<kShifted>(
      "shifted_add", "void shifted_add(const int* a, const int* b, int* c, int rows, int cols)");
}

}  // namespace clinic::problems
