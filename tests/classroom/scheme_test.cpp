#include "grader/classroom/marking/scheme.hpp"

#include <doctest/doctest.h>

#include "grader/files.hpp"
#include "support/text.hpp"

namespace clinic::classroom {
namespace {

Scheme scheme_from(const std::string& text, const std::optional<std::string>& lessons = {}) {
  const grader::ScratchFolder folder;
  grader::write_file(folder.path() / "marks.yaml", text);
  return load_scheme({{.name = "01_a"}, {.name = "02_b"}, {.name = "08_c"}, {.name = "10_d"}},
                     folder.path() / "marks.yaml", lessons);
}

std::string numbers_in(const Scheme& scheme) {
  std::string numbers;
  for (const grader::Lesson& lesson : scheme.lessons) numbers += lesson.number() + ' ';
  return numbers;
}

TEST_CASE("with nothing set, every lesson is worth the same") {
  const Scheme scheme = scheme_from("# Nothing yet.\n");
  CHECK(scheme.weights == std::vector<double>(4, kDefaultWeight));
  CHECK(scheme.credit == kDefaultCredit);
}

TEST_CASE("lessons are chosen by number, name and range, each once and in order") {
  CHECK(numbers_in(scheme_from("lessons: 10, 1 - 2, b")) == "01 02 10 ");
  CHECK(numbers_in(scheme_from("lessons: [08, 01-02]")) == "01 02 08 ");
  CHECK(numbers_in(scheme_from("lessons: 01", "02-10")) == "02 08 10 ");
}

TEST_CASE("a marks file is read as an editor on Windows saves it") {
  const Scheme scheme = scheme_from(
      "\xEF\xBB\xBF"
      "assignment: Übung 1\r\nweights: {02-08: 2.5, default: 5}\r\ncredit:\r\n  result: 0\r\n"
      "by_hand:\r\n  李雷: {08: 2}\r\n");
  CHECK(scheme.assignment == "Übung 1");
  CHECK(scheme.weights == std::vector<double>{5, 2.5, 2.5, 5});
  CHECK(scheme.credit == Credit{1, 1, 1, 1, 0, 2, 2});
  CHECK(scheme.by_hand.at("李雷").at("08_c") == 2);
}

TEST_CASE("a mistake in the marks file is named, with its line") {
  const std::map<std::string, std::string> mistakes{
      {"lessons: 01\nweight: {}", "marks.yaml:2: `weight` is not a setting; did you mean weights?"},
      {"lessons: 01\nlessons: 02", ":2: `lessons` is given twice"},
      {"lessons: 08-02", "runs backwards"},
      {"lessons: 01-09", "there is no lesson `09`"},
      {"lessons:", "expected a list of lessons"},
      {"assignment: [a]", "needs a name"},
      {"weights: 5", "expected pairs"},
      {"weights: {01: 0}", "`01` needs a number from 0.01"},
      {"weights: {01: .nan}", "needs a number"},
      {"weights: {01: ten}", "needs a number"},
      {"weights: {01-02: 1, 2: 3}", "02_b has two weights"},
      {"credit: {gpu: 1}", "`gpu` is not a stage that earns credit"},
      {"credit: {api: -1}", "needs a number from 0"},
      {"credit: {efficiency: 0}", "only a pass earns full marks"},
      {"by_hand: {Ada: {01: 11}}", "from 0 to 10"},
      {"by_hand: {Ada: 7}", "expected pairs"},
      {"lessons: 01\nby_hand: {Ada: {02: 1}}", "not among this assignment's lessons"},
      {"lessons: 01\n---\nlessons: 02", "may not divide"},
      {"lessons: [01", "marks.yaml:1: "}};
  for (const auto& [text, complaint] : mistakes) {
    std::string said = "accepted: " + text;
    try {
      scheme_from(text);
    } catch (const std::invalid_argument& error) {
      said = error.what();
    }
    CHECK_MENTIONS(said, complaint);
  }
}

}  // namespace
}  // namespace clinic::classroom
