// A problem: what a lesson's function must compute, on which inputs, and how exactly.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "problems/array.hpp"

namespace clinic::problems {

// The function's integer arguments, in order: {rows, cols} or {m, n, k}.
using Shape = std::vector<int>;

inline constexpr std::uint64_t kDefaultSeed = 1;

// How the code under test is entered.
enum class Entry : std::uint8_t {
  host_function,    // Takes host pointers.
  device_function,  // Takes device pointers, a workspace and a stream.
  program,          // Has its own `main`, and reads and writes files.
};

// The answer that a well-known mistake gives, so that a report can name it.
struct Lookalike {
  std::string description;
  std::vector<Value> values;
};

// One output's right answer.
struct Expected {
  explicit Expected(Array output);

  Array blank;  // The output's name, type and extent, with every cell still poison.
  std::vector<Value> values;
  std::vector<double> bounds;  // The error that each cell may have.
  std::vector<Lookalike> lookalikes;
};

// The size of a job, in doubles so that an absurd shape cannot overflow.
struct Cost {
  double cells = 0;  // Of all inputs and outputs.
  double steps = 0;  // Of the innermost loop, with each extent rounded up to a whole tile.
};

struct Problem {
  std::string_view name;
  Entry entry = Entry::host_function;
  std::string_view signature;
  std::string_view size_form;         // "ROWSxCOLS"
  std::vector<Shape> awkward_shapes;  // The second is small and prime; the last has large outputs.
  double instructions_per_step = 0;   // Warp instructions; far more than a sane kernel needs.
  bool suits_one_block = false;  // Each result builds on the one before, so one block may do all.

  Cost (*cost)(const Shape&) = nullptr;
  // In the signature's order. The same seed gives the same inputs on every machine.
  std::vector<Array> (*inputs)(const Shape&, std::uint64_t seed) = nullptr;
  std::vector<Expected> (*reference)(const Shape&, const std::vector<Array>& inputs) = nullptr;
};

const std::vector<Problem>& all_problems();
// Throws std::invalid_argument, naming the known problems, if there is none of that name.
const Problem& problem_named(std::string_view name);

// What the source of any answer holds: the function's name, or a file that the program must read.
std::string_view required_word(const Problem& problem);

// Reads "100x48". Throws std::invalid_argument unless it has the problem's form.
Shape parse_shape(const Problem& problem, std::string_view text);
std::string to_string(const Shape& shape);

// Throws std::invalid_argument if the shape is too large to grade.
void require_gradable(const Problem& problem, const Shape& shape);
// The warp instructions that one launch may take.
std::uint64_t instruction_budget(const Problem& problem, const Shape& shape);

}  // namespace clinic::problems
