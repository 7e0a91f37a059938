#include "problems/problem.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "problems/definitions.hpp"
#include "problems/program_files.hpp"

namespace clinic::problems {
namespace {

constexpr double kMostCells = 1 << 26;
constexpr double kMostSteps = 1LL << 32;
// Room for a grid that is sized for the whole GPU, however small the input.
constexpr double kBaseBudget = 1e7;

}  // namespace

Expected::Expected(Array output)
    : blank(std::move(output)), values(blank.cells()), bounds(blank.cells()) {}

const std::vector<Problem>& all_problems() {
  static const std::vector<Problem> problems{
      matrix_add_problem(),      shifted_add_problem(), vecmat_problem(),
      vecmat_device_problem(),   matmul_problem(),      matmul_device_problem(),
      matmul_tensor_problem(),   compound_problem(),    compound_device_problem(),
      returns_program_problem(), gram_problem(),        gram_device_problem()};
  return problems;
}

const Problem& problem_named(std::string_view name) {
  std::string known;
  for (const Problem& problem : all_problems()) {
    if (problem.name == name) return problem;
    known += fmt::format(" {}", problem.name);
  }
  throw std::invalid_argument(fmt::format("no problem is called `{}`; there are:{}", name, known));
}

std::string_view required_word(const Problem& problem) {
  if (problem.entry == Entry::program) return kSizesFile;
  const std::string_view start = problem.signature.substr(0, problem.signature.find('('));
  return start.substr(start.rfind(' ') + 1);
}

Shape parse_shape(const Problem& problem, std::string_view text) {
  Shape shape;
  bool valid = true;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find_first_of("xX", start), text.size());
    int extent = 0;
    const char* stop = std::from_chars(text.data() + start, text.data() + end, extent).ptr;
    valid = valid && stop == text.data() + end && extent > 0;
    shape.push_back(extent);
    start = end + 1;
  }
  if (!valid || shape.size() != problem.awkward_shapes.front().size()) {
    throw std::invalid_argument(fmt::format(
        "`{}` is not a size for {}: write {}, each from 1 to 2147483647, such as {}", text,
        problem.name, problem.size_form, to_string(problem.awkward_shapes.at(1))));
  }
  return shape;
}

std::string to_string(const Shape& shape) { return fmt::format("{}", fmt::join(shape, "x")); }

void require_gradable(const Problem& problem, const Shape& shape) {
  const Cost cost = problem.cost(shape);
  if (cost.cells > kMostCells) {
    throw std::invalid_argument(
        fmt::format("size {} is too large: its arrays hold {:.0f} cells, and the limit is {:.0f}",
                    to_string(shape), cost.cells, kMostCells));
  }
  if (cost.steps > kMostSteps) {
    throw std::invalid_argument(
        fmt::format("size {} is too large: it takes {:.0f} steps, and the limit is {:.0f}",
                    to_string(shape), cost.steps, kMostSteps));
  }
}

std::uint64_t instruction_budget(const Problem& problem, const Shape& shape) {
  return static_cast<std::uint64_t>(kBaseBudget +
                                    problem.instructions_per_step * problem.cost(shape).steps);
}

}  // namespace clinic::problems
