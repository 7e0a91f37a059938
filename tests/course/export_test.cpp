// `clinic export`, on the real course.
#include <doctest/doctest.h>

#include <algorithm>

#include "cli/shell.hpp"
#include "grader/course_copy.hpp"
#include "grader/spoilers.hpp"
#include "grader/starter.hpp"

using namespace clinic;
using namespace clinic::grader;

namespace {

std::vector<Lesson> real_lessons() { return load_lessons(installation().source); }

// So that a quotation is found however it is wrapped or indented.
std::string squeezed(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

// The code and the comments that the fix brings, apart.
std::vector<std::string> fixed_lines(const Lesson& lesson) {
  constexpr std::size_t kShortest = 12;  // Less is `} else {` and its like.
  // The course has to name its tools, and the primer's example has a block size.
  const std::string known =
      squeezed(Starter(lesson).text() +
               "__syncthreads(); CUDA_CHECK_LAUNCH(); constexpr int kThreads = 256;");
  std::vector<std::string> parts;
  for (const std::string& line : report::split_lines(*report::read_file(lesson.solution_file))) {
    const std::size_t comment = std::min(line.find("//"), line.size());
    for (const std::string& part : {line.substr(0, comment), line.substr(comment)}) {
      const std::string text = squeezed(part);
      if (text.size() >= kShortest && known.find(text) == std::string::npos) {
        parts.push_back(text);
      }
    }
  }
  return parts;
}

// A page, less what it quotes from its own starter, which the student has anyway.
std::string prose_of(const std::string& page) {
  std::string prose;
  bool generated = false;
  for (const std::string& line : report::split_lines(page)) {
    generated =
        generated || line.starts_with("<!-- begin excerpt") || line.starts_with("<!-- begin check");
    CHECK_FALSE((generated && line.find("solution:") != std::string::npos));
    if (!generated) prose += line;
    if (line == "<!-- end -->") generated = false;
  }
  return squeezed(prose);
}

}  // namespace

TEST_CASE("no fixed line of any solution is in a student copy's prose") {
  const auto lessons = real_lessons();
  std::map<std::string, std::string> prose;
  for (const auto& entry : student_copy(lessons)) {
    const std::string& path = entry.first;
    const std::string& content = entry.second.content;
    const auto has_part = [&path](const char* part) { return path.find(part) != path.npos; };
    CHECK_MESSAGE(
        std::ranges::none_of(std::array{"solutions/", "tests/", "tools/", ".patch", "equivalent",
                                        ".git/", ".github", "symptoms", ".saved"},
                             has_part),
        path);
    if (path.ends_with(".md") || path.ends_with(".svg") || path.ends_with(".yaml")) {
      prose[path] = prose_of(content);
    }
    if (path.ends_with(".svg")) CHECK_MESSAGE(content.find("Solution") == path.npos, path);
  }
  std::size_t tried = 0;
  for (const Lesson& lesson : lessons) {
    for (const std::string& line : fixed_lines(lesson)) {
      ++tried;
      for (const auto& [path, text] : prose) {
        if (text.find(line) != std::string::npos)
          FAIL_CHECK(path, " has ", lesson.name, ": ", line);
      }
    }
  }
  CHECK(tried > lessons.size());
}

TEST_CASE("a walkthrough loses its answers wherever they are, or is refused") {
  const std::string page =
      "goal\r\n<!-- begin figure {kind: cells, both: true} -->\r\n![fix](both.svg)\r\n"
      "<!-- end -->\r\n<!-- begin excerpt {from: default} -->\nx\n<!-- end -->\n"
      "<details><summary>Hint 1</summary>vague</details>\n"
      "<details><summary>Hint 2</summary>exact</details>\n\n## Afterwards\nthe fix\n";
  CHECK(without_answers(page, "page") ==
        "goal\n<!-- begin excerpt {from: default} -->\nx\n<!-- end -->\n"
        "<details><summary>Hint 1</summary>vague</details>\n");
  CHECK(without_answers("goal\n\n## Afterwards\nthe fix\n", "page") == "goal\n");
  CHECK_THROWS_AS(without_answers("goal\nthe fix\n", "page"), std::runtime_error);
  CHECK(without_links("[`a[0]`](x.md#y), ![b](x.md) [c](z.md) `[&](x.md)` [d](https://x.md)",
                      [](const std::string& target) { return target != "z.md"; }) ==
        "`a[0]`, b [c](z.md) `[&](x.md)` [d](https://x.md)");
}

TEST_CASE("an export has the starters, works without solutions, and overwrites no work") {
  const testing::Shell here;
  here.shell(0, "CLINIC_COURSE= clinic init own");
  here.shell(0, "cd own/lessons/01* && cp ../../solutions/01*/kernel.cu . && cp kernel.cu try.cu");
  here.shell(0, "CLINIC_COURSE=own clinic export 'é copy' --lessons 1,4");
  here.shell(0, "cd 'é copy' && test -x clinic && test ! -e lessons/01*/try.cu");
  here.shell(0, "test -e 'é copy/.devcontainer/devcontainer.json'");
  const std::string starter = Starter(real_lessons().front()).text();
  CHECK(here.text_of("é copy/lessons/01_copy_direction/kernel.cu") == starter);

  const auto says = [&](int status, const std::string& line, const char* words) {
    const std::string output = here.shell(status, "CLINIC_COURSE='é copy' clinic " + line);
    CHECK_MESSAGE(output.find(words) != std::string::npos, output);
  };
  says(0, "test 4", "ok      04_wrong_source");
  says(2, "solution 1 --yes", "has no solution");
  says(2, "check 1 --solution", "has no solution");
  says(0, "hint 1", "Hint 1 of 2");
  here.shell(0, "echo mine > 'é copy/lessons/01_copy_direction/kernel.cu'");
  CHECK(here.shell(0, "CLINIC_COURSE=own clinic export 'é copy' --lessons 2")
            .starts_with("Left as you edited it: lessons/01_copy_direction/kernel.cu\n"));
  CHECK(here.text_of("é copy/lessons/01_copy_direction/kernel.cu") == "mine\n");
  here.shell(0, "test ! -e 'é copy/lessons/04_wrong_source'");
  here.shell(0, "CLINIC_COURSE=own clinic export 'é copy' --lessons 1");
  says(0, "reset 1", "is the starter again");
  CHECK(here.text_of("é copy/lessons/01_copy_direction/kernel.cu") == starter);

  here.shell(2, "CLINIC_COURSE=own clinic export own");
  here.shell(2, "CLINIC_COURSE=own clinic export own/lessons/inside");
  here.shell(2, "CLINIC_COURSE=own clinic init 'é copy'");
  here.shell(0, "test ! -e own/clinic && test ! -e 'é copy/solutions'");
}
