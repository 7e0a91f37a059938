#include "cli/new_lesson.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <stdexcept>

#include "cli/command.hpp"
#include "grader/course_copy.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/starter.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* kWalkthrough = R"(# {0}. {1}

**Goal:** say what [kernel.cu](kernel.cu) should compute, and what it does instead.

## The idea

Explain the one idea that the fix needs.

## Run it

```sh
./clinic check {0}
```

## The symptom

<!-- begin check -->
<!-- end -->

## A question

Give a case small enough to trace by hand.

<details><summary>Hint 1</summary>

Say where to look.

</details>
<details><summary>Hint 2</summary>

Say what is wrong there.

</details>
<details><summary>Hint 3</summary>

Spell out the fix. A student copy ends before this hint.

</details>

## Afterwards

<details><summary>The cause and the fix</summary>

<!-- begin diff -->
<!-- end -->

</details>
<details><summary>A challenge</summary>

Suggest a change to try, and ask what it will do.

</details>
)";

// "33_" or, to come between two lessons, "09b_".
bool starts_with_number(const std::string& name) {
  const std::size_t length = name.find('_');
  return name.find_first_not_of("0123456789") == 2 && (length == 2 || length == 3);
}

// With only its name and title.
grader::Lesson named_anew(const std::string& name, const std::vector<grader::Lesson>& lessons) {
  grader::Lesson made{.name = name};
  if (!starts_with_number(name)) {
    const long next = std::strtol(lessons.back().name.c_str(), nullptr, 10) + 1;
    if (next > 99) throw std::invalid_argument("the numbers end at 99; give one, as in 09b_name");
    made.name = fmt::format("{:02}_{}", next, name);
  }
  const std::string topic = made.name.substr(made.number().size() + 1);
  if (topic.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") != std::string::npos ||
      topic.find_first_not_of("0123456789_") == std::string::npos) {
    throw std::invalid_argument(fmt::format(
        "`{}` will not do as a name: use small letters, digits and `_`, as in stale_tile", name));
  }
  for (const grader::Lesson& lesson : lessons) {
    if (lesson.number() == made.number() || lesson.name == lesson.number() + '_' + topic) {
      throw std::invalid_argument(fmt::format("{} has that number or name already", lesson.name));
    }
  }
  made.title = topic;
  std::ranges::replace(made.title, '_', ' ');
  made.title.front() = static_cast<char>(std::toupper(made.title.front()));
  return made;
}

// The lesson to copy: of those that will do, the one with the simplest fix.
grader::Lesson model_for(const grader::Lesson& made, const NewOptions& options,
                         std::vector<grader::Lesson> lessons) {
  if (options.from) {
    lessons = {grader::Lesson(grader::lesson_named(lessons, *options.from))};
  } else if (options.problem) {
    const problems::Problem* problem = &problems::problem_named(*options.problem);
    std::erase_if(lessons, [&](const grader::Lesson& lesson) { return lesson.problem != problem; });
    if (lessons.empty()) {
      throw std::invalid_argument(
          fmt::format("no lesson has the problem {}; start from another, "
                      "and change `problem` in its lesson.yaml",
                      problem->name));
    }
  }
  const auto hunks = [](const grader::Lesson& lesson) { return grader::Starter(lesson).hunks(); };
  const grader::Lesson& model = *std::ranges::min_element(lessons, {}, hunks);
  grader::solution_of(model);
  if (made.is_case() && !model.is_case() && hunks(model) > 1) {
    throw std::invalid_argument(fmt::format(
        "a name that starts with case_ needs a fault in each hunk; start from a case, not {}",
        model.name));
  }
  return model;
}

std::string with_title(const std::string& manifest, const std::string& title) {
  std::string text = fmt::format("title: {}\n", title);
  for (const std::string& line : report::split_lines(manifest)) {
    if (!line.starts_with("title:")) text += line + '\n';
  }
  return text;
}

void write_lesson(const grader::Lesson& made, const grader::Lesson& model,
                  const fs::path& generator) {
  for (auto [path, file] : grader::exercise_copy(model)) {
    if (path.ends_with("/lesson.yaml")) file.content = with_title(file.content, made.title);
    const std::string renamed =
        std::string(path).replace(path.find('/') + 1, model.name.size(), made.name);
    grader::replace_file(model.course() / renamed, file.content);
  }
  grader::write_file(grader::patch_path(made), grader::current_patch(made));
  grader::write_file(made.student_file.parent_path() / "README.md",
                     fmt::format(kWalkthrough, made.number(), made.title));
  const grader::ProcessResult filled = grader::run_process(
      {.arguments = {generator, made.name}, .environment = {{"CLINIC_COURSE", model.course()}}});
  if (!filled.succeeded()) throw std::runtime_error(filled.output);
}

}  // namespace

int new_lesson(const NewOptions& options) {
  const fs::path generator = grader::installation().build / "bin/walkthroughs";
  if (!fs::exists(generator)) {
    throw std::runtime_error(
        "lessons are written with ./clinic new in a clone of the whole project, which has the "
        "walkthroughs' generator");
  }
  const fs::path& course = grader::writable_course();
  const auto lessons = grader::load_lessons(course);
  grader::Lesson made = named_anew(options.name, lessons);
  const grader::Lesson model = model_for(made, options, lessons);
  const fs::path folder = course / "lessons" / made.name;
  const fs::path answers = course / "solutions" / made.name;
  made.student_file = folder / "kernel.cu";
  made.solution_file = answers / "kernel.cu";
  for (const fs::path& path : {folder, answers}) {
    if (fs::exists(fs::symlink_status(path))) {
      throw std::invalid_argument(path.string() + " exists already");
    }
  }
  try {
    write_lesson(made, model, generator);
  } catch (...) {
    for (const fs::path& path : {folder, answers}) fs::remove_all(path);
    throw;
  }

  const auto terminal = report::Terminal::for_standard_output();
  fmt::print("Made {} and {},\nwith the kernels of {}. docs/authors.md has the next steps.\n",
             terminal.shorten(folder), terminal.shorten(answers), report::printable(model.name));
  return kPassed;
}

}  // namespace clinic::cli
