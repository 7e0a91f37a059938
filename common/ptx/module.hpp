// A PTX module as data: variables, functions and instructions, with every name resolved.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace clinic::ptx {

inline constexpr std::uint32_t kNone = std::numeric_limits<std::uint32_t>::max();

constexpr std::uint64_t rounded_up(std::uint64_t bytes, std::uint64_t alignment) {
  return (bytes + alignment - 1) / alignment * alignment;
}

enum class Space : std::uint8_t { generic, global, shared, local, constant, param };

struct Type {
  enum Family : std::uint8_t { predicate, untyped, unsigned_int, signed_int, ieee, brain, tensor };

  Family family = untyped;
  int bits = 0;         // Of the whole value.
  bool packed = false;  // Two 16-bit floats.

  [[nodiscard]] constexpr bool is_integer() const {
    return family >= untyped && family <= signed_int;
  }
  [[nodiscard]] constexpr bool is_signed() const { return family == signed_int; }
  [[nodiscard]] constexpr bool is_float() const { return family >= ieee; }
  [[nodiscard]] constexpr bool is_half() const { return is_float() && (bits == 16 || packed); }
  [[nodiscard]] std::uint32_t bytes() const { return bits / 8; }
};

std::optional<Type> type_named(std::string_view name);    // "u32"
std::optional<Space> space_named(std::string_view name);  // "shared"

// How much a register holds for each thread: one bit, up to 32, or 64.
enum class Width : std::uint8_t { predicate, narrow, wide };

struct Operand {
  enum Kind : std::uint8_t {
    none,  // No guard, or the discarded result `_`.
    reg,
    integer,
    real32,
    real64,
    variable,
    function,
    label,
    special,  // %tid.x and the like.
  };

  Kind kind = none;
  bool negated = false;     // !%p
  bool is_address = false;  // [...]
  std::uint32_t index = 0;  // The register, variable, function, instruction or special name.
  std::uint64_t value = 0;  // A literal's bits, or the offset from a register or variable.
};

struct Instruction {
  std::string opcode;                  // "ld"
  std::vector<std::string> modifiers;  // "global", "v2", "f32"
  Operand guard;
  std::vector<Operand> results;  // Braced lists are flattened.
  std::vector<Operand> inputs;
  std::uint32_t source = kNone;
  bool malformed = false;  // Its operands were not understood, so it cannot be run.

  [[nodiscard]] bool has(std::string_view modifier) const;
  [[nodiscard]] std::string spelling() const;  // "ld.global.v2.f32"
  [[nodiscard]] bool is_jump() const { return opcode == "bra" || opcode == "brx"; }
  [[nodiscard]] bool is_return() const { return opcode == "ret" || opcode == "exit"; }
};

// A line of CUDA source, and the call that it was inlined into.
struct Source {
  std::uint32_t file = 0;
  int line = 0;
  std::uint32_t inlined_at = kNone;
};

// Bytes of a variable's initial value that are taken from the address of `target`.
struct Relocation {
  std::uint64_t offset = 0;
  std::uint32_t bytes = 0;
  int shift = 0;  // The address is shifted right by this many bits first.
  Operand target;
};

struct Variable {
  std::string name;
  Space space = Space::global;
  std::uint64_t size = 0;
  std::uint32_t alignment = 1;
  bool external = false;  // For shared memory: sized by the launch.
  bool managed = false;
  bool reserved = false;  // Shared memory that the driver adds to a block, and fills with zeros.
  std::vector<std::uint8_t> initial;  // The rest is zero.
  std::vector<Relocation> relocations;
};

struct Function {
  std::string name;
  bool is_kernel = false;
  bool is_defined = false;
  std::uint64_t max_threads = 0;  // From __launch_bounds__; 0 without.
  std::uint32_t source = kNone;
  std::vector<std::uint32_t> parameters;  // These three index the module's variables.
  std::vector<std::uint32_t> returns;
  std::vector<std::uint32_t> locals;  // Local arrays, and the arguments of its calls.
  std::vector<Width> registers;
  std::vector<Instruction> code;  // Ends with an unguarded `ret`.
};

struct Module {
  std::vector<Variable> variables;
  std::vector<Function> functions;
  std::vector<Source> sources;
  std::vector<std::string> files;
  std::vector<std::string> special_names;
};

class ParseError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Throws ParseError if the module's structure is not PTX. An instruction that is not understood is
// only marked, because it matters only if a thread reaches it.
Module parse(std::string_view text);

}  // namespace clinic::ptx
