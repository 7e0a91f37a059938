// Reading the user's source: the same answers however the file was saved, and no harm from any
// text.
#include "checks/source_text.hpp"

#include <doctest/doctest.h>

#include <random>

#include "checks/declarations.hpp"
#include "checks/discarded_results.hpp"
#include "grader/files.hpp"
#include "support/text.hpp"

namespace clinic::checks {
namespace {

const std::string kSample = R"(#define SIDE 8
#define TRY(call) \
  if (call) give_up()
struct Cell { char kind; double heat[2]; };  // struct Cell { int not_this; };
template <class T, int Rows>
__global__ void step(Cell* cells) {
  __shared__ T edge[SIDE], tile[Rows][SIDE + 1];
}
int main() {
  cudaMalloc((void**)&cells,  /* a, b */
             n * sizeof(Cell));
  TRY(
      cudaFree(cells));
}
)";

TEST_CASE("line ends and a byte order mark change no answer") {
  const grader::ScratchFolder folder;
  const std::string windows = "\xEF\xBB\xBF" + testing::replaced(kSample, "\n", "\r\n");
  for (const std::string& text : {kSample, windows}) {
    const std::string file = folder.path() / (std::to_string(text.size()) + " é.cu");
    grader::write_file(file, text);
    CHECK(size_of("Cell", 0, text_of(file)) == 24);
    CHECK(arguments_at({file, 10}, "cudaMalloc") ==
          std::vector<std::string>{"(void**)&cells", "n * sizeof(Cell)"});
    CHECK(discards_result({file, 10}, "cudaMalloc"));
    CHECK_FALSE(discards_result({file, 13}, "cudaFree"));
    const std::string source = instantiated(text_through({file, 7}), "void step<short, 3>(Cell*)");
    const std::vector<Declaration> tiles = declarations_of("tile", source, source.size());
    REQUIRE(tiles.size() == 1);
    CHECK(tiles[0].elements() == 3 * 9);
    CHECK(size_of(tiles[0].type, tiles[0].pointers, source) == 2);
  }
}

TEST_CASE("a type whose size is in doubt has none") {
  for (const char* source :
       {"struct S { virtual void f(); int n; };", "struct S : Base { int n; };",
        "struct alignas(16) S { int n; };", "struct S { int n : 3; };", "struct S { Other o; };",
        "struct S { int n[kUnknown]; };", "struct S { union { int n; double d; }; char c; };",
        "struct S { void (*f)(); int n; };", "struct S { S again; };", "using S = S;",
        "struct S { int n; } __attribute__((aligned(16)));", "struct S { int& n; };",
        "struct S { struct { double a, b; } in; int n; };", "enum S { a, b };"}) {
    CHECK_MESSAGE(size_of("S", 0, source) == 0, std::string(source));
  }
}

TEST_CASE("damaged source is read without an exception") {
  const grader::ScratchFolder folder;
  constexpr std::string_view kSigns = "(){}[]<>;,=*&#\"'/\\:\n ";
  std::mt19937 random(1);
  for (int trial = 0; trial < 300; ++trial) {
    std::string text = kSample;
    for (int edit = 0; edit < 6; ++edit) {
      text.replace(random() % text.size(), random() % 4, 1, kSigns[random() % kSigns.size()]);
    }
    text.resize(text.size() - random() % (trial % 2 == 0 ? 1 : text.size()));
    const std::string file = folder.path() / (std::to_string(trial) + ".cu");
    grader::write_file(file, text);
    const auto read_everything = [&] {
      for (int line = 0; line < 17; ++line) {
        const std::string source = instantiated(text_through({file, line}), "f<int, 2>()");
        for (const std::string_view word : words_of(line_text({file, line}))) {
          discards_result({file, line}, word);
          declarations_of(word, source, source.size());
          size_of(word, 0, source);
          for (const std::string& argument : arguments_at({file, line}, word))
            variable_in(argument);
        }
      }
    };
    CHECK_NOTHROW_MESSAGE(read_everything(), text);
  }
}

}  // namespace
}  // namespace clinic::checks
