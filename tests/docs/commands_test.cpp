// Each `clinic` command in the pages is one that the real program accepts. None is carried out.
#include <doctest/doctest.h>

#include <algorithm>
#include <iomanip>
#include <iterator>
#include <set>
#include <sstream>

#include "docs/pages.hpp"
#include "grader/files.hpp"
#include "grader/process.hpp"

using namespace clinic;

namespace {

using Words = std::vector<std::string>;

// The arguments of each `clinic` in a line of shell.
std::vector<Words> commands_in(const std::string& line) {
  std::vector<Words> commands;
  std::istringstream words(line);
  bool is_ours = false;
  for (std::string word; words >> std::quoted(word) && !word.starts_with('#');) {
    if (word == "clinic" || word == "!clinic" || word.ends_with("/clinic")) {
      is_ours = true;
      commands.emplace_back();
    } else if (word.find_first_of("&|>") == 0) {
      is_ours = false;
    } else if (is_ours) {
      commands.back().push_back(word);
    }
  }
  return commands;
}

grader::ProcessResult ask(Words arguments) {
  const grader::ScratchFolder nowhere;
  arguments.insert(arguments.begin(), grader::installation().build / "bin/clinic");
  return grader::run_process({.arguments = arguments, .folder = nowhere.path()});
}

// The parser minds unknown options last. So with one added, nothing runs, and that one is the only
// complaint if the rest is right.
bool parses(Words arguments) {
  const std::string brake = "--only-parse";
  const bool has_options = !arguments.empty() && arguments.front() != "test";  // Those are CTest's.
  arguments.insert(arguments.begin() + (has_options ? 1 : 0), brake);
  const grader::ProcessResult result = ask(arguments);
  return result.succeeded() ||  // It asked for help.
         result.output.find("argument was not expected: " + brake + '\n') != std::string::npos;
}

// Prose may name a command and its options without their values, as in `clinic grade --slurm`.
bool names_real_options(const Words& arguments) {
  if (arguments.empty()) return false;
  const grader::ProcessResult help = ask({arguments.front(), "--help"});
  std::istringstream text(help.output);
  const std::set<std::string> listed(std::istream_iterator<std::string>(text), {});
  return help.succeeded() &&
         std::all_of(arguments.begin() + 1, arguments.end(), [&](const std::string& word) {
           return word.starts_with("--") && listed.contains(word);
         });
}

}  // namespace

TEST_CASE("commands are found in a page's shell blocks and spans") {
  const testing::Page page(
      "Try `clinic\nlist`.\n  ```sh\n  cd a && ../clinic run \"a b.cu\" \\\n  --profile > out # "
      "clinic "
      "no\n  ```\n```text\nclinic no\n```\n");
  CHECK(page.spans == Words{"clinic list"});
  REQUIRE(page.shell_lines.size() == 1);
  CHECK(commands_in(page.shell_lines[0]) == std::vector<Words>{{"run", "a b.cu", "--profile"}});
}

TEST_CASE("a wrong command, option or value is noticed") {
  for (const char* line : {"clinic chekc 3", "clinic check 3 --solutoin", "clinic check 3 4",
                           "clinic check --backend cpu", "clinic check --html", "clinic grade in",
                           "clinic check --solution --file a.cu", "clinic --verbose"}) {
    CHECK_FALSE_MESSAGE(parses(commands_in(line).at(0)), std::string(line));
  }
  CHECK(names_real_options({"grade", "--slurm"}));
  CHECK_FALSE(names_real_options({"grade", "--slur"}));
  CHECK_FALSE(names_real_options({"mark"}));
}

TEST_CASE("each command in the pages parses") {
  std::map<Words, std::string> in_blocks;  // With a place where it stands.
  std::map<Words, std::string> in_prose;
  for (const auto& [path, text] : testing::project_pages()) {
    const testing::Page page(text);
    const std::string place = path + ": ";
    for (const std::string& line : page.shell_lines) {
      for (const Words& command : commands_in(line)) in_blocks[command] = place + line;
    }
    for (const std::string& span : page.spans) {
      for (const Words& command : commands_in(span)) in_prose[command] = place + span;
    }
  }
  REQUIRE(in_blocks.contains({"test"}));
  REQUIRE(in_prose.contains({"watch"}));
  for (const auto& found : in_blocks) CHECK_MESSAGE(parses(found.first), found.second);
  for (const auto& found : in_prose) {
    CHECK_MESSAGE((parses(found.first) || names_real_options(found.first)), found.second);
  }
}
