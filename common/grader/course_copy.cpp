#include "grader/course_copy.hpp"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "grader/installation.hpp"
#include "grader/spoilers.hpp"
#include "grader/starter.hpp"
#include "report/text.hpp"

namespace clinic::grader {
namespace {

namespace fs = std::filesystem;

constexpr std::array kHarnessParts{"clinic",          "CMakeLists.txt", "CMakePresets.json",
                                   "environment.yml", ".clangd",        ".gitattributes",
                                   ".gitignore",      "cmake",          "common"};

// Listed by name, so that a new page stays out until someone has seen that it spoils nothing.
constexpr std::array kStudentPages{"findings.md", "install.md", "instructions.md", "primer.md",
                                   "run.md",      "runtime.md", "simulator.md",    "students.md"};

constexpr const char* kFrontPage = R"(# Kernel Clinic

A CUDA course in which every lesson is a broken kernel. You run it, read a diagnosis in the terms of
your own source, and repair it. It needs no GPU. It runs on Linux; for Windows and macOS, see
[Installing](docs/install.md).

```sh
./clinic          # show your progress and what is wrong with the current lesson
./clinic watch    # the same, each time that you save
./clinic hint     # when you are stuck
```

New to CUDA? Start with [the primer](docs/primer.md). [Taking the course](docs/students.md) has the
other commands, and [findings](docs/findings.md) explains each diagnosis.

## Lessons

)";

bool is_about_clones(const std::string& page) {
  return page == "docs/architecture.md" || page == "docs/authors.md" || page == "docs/install.md";
}

fs::path folder_of(const Lesson& lesson) { return lesson.student_file.parent_path(); }

// The files at or under `root / part`, if there are any.
void add_tree(CourseCopy& copy, const fs::path& root, const fs::path& part) {
  const fs::path path = root / part;
  if (fs::is_directory(path)) {
    for (const auto& entry : fs::directory_iterator(path)) {
      add_tree(copy, root, part / entry.path().filename());
    }
  } else if (fs::is_regular_file(path)) {
    auto content = report::read_file(path);
    if (!content) throw std::runtime_error("cannot read " + path.string());
    const unsigned mode = content->starts_with("#!") ? 0755 : 0644;
    copy[part] = {std::move(*content), mode};
  }
}

// The files beside a lesson that `text` includes or links to, and those that they name in turn.
// Whatever else lies there may be somebody's attempt, or a picture of the fix.
void add_files_named_in(CourseCopy& copy, const Lesson& lesson, const std::string& text) {
  for (const auto& entry : fs::recursive_directory_iterator(folder_of(lesson))) {
    const std::string name = entry.path().lexically_relative(folder_of(lesson));
    const fs::path part = fs::path("lessons") / lesson.name / name;
    const bool named = text.find('"' + name + '"') != std::string::npos ||
                       text.find('(' + name + ')') != std::string::npos;
    if (!named || !entry.is_regular_file() || name == "README.md" || copy.contains(part)) continue;
    add_tree(copy, lesson.course(), part);
    add_files_named_in(copy, lesson, copy[part].content);
  }
}

void add_exercise(CourseCopy& copy, const Lesson& lesson, bool with_solution) {
  const fs::path folder = fs::path("lessons") / lesson.name;
  const std::string starter = Starter(lesson).text();
  add_tree(copy, lesson.course(), folder / "lesson.yaml");
  copy[folder / "kernel.cu"] = {starter};
  add_files_named_in(copy, lesson, starter);
  if (with_solution) {
    add_tree(copy, lesson.course(), fs::path("solutions") / lesson.name);
  } else {
    copy[starter_path(lesson.name)] = {starter};
    std::string& manifest = copy[folder / "lesson.yaml"].content;
    manifest = without_notes_on_fix(manifest);
  }
}

std::optional<std::string> read_walkthrough(const Lesson& lesson) {
  return report::read_file(folder_of(lesson) / "README.md");
}

void add_walkthrough(CourseCopy& copy, const Lesson& lesson, const std::string& page) {
  copy[fmt::format("lessons/{}/README.md", lesson.name)] = {page};
  add_files_named_in(copy, lesson, page);
}

std::string link_to(const Lesson& lesson, std::string_view lessons_folder) {
  return fmt::format("[{} {}]({}/{}/README.md)", lesson.number(), lesson.title, lessons_folder,
                     lesson.name);
}

// Adds the front page, and takes out each link to what the copy lacks.
void finish(CourseCopy& copy, const std::vector<Lesson>& lessons) {
  const fs::path course = lessons.front().course();
  add_tree(copy, course, "lessons/sections.txt");
  std::string front = kFrontPage;
  for (const Lesson& lesson : lessons) front += fmt::format("- {}\n", link_to(lesson, "lessons"));
  copy["README.md"] = {front};

  for (auto& [path, file] : copy) {
    if (!path.ends_with(".md")) continue;
    const fs::path folder = fs::path(path).parent_path();
    file.content = without_links(file.content, [&](const std::string& target) {
      const std::string wanted = (folder / target).lexically_normal();
      const auto next = copy.lower_bound(wanted);  // It may be a folder.
      return next == copy.end() || !next->first.starts_with(wanted);
    });
  }
}

}  // namespace

CourseCopy exercise_copy(const Lesson& lesson) {
  CourseCopy copy;
  add_exercise(copy, lesson, lesson.has_solution());
  return copy;
}

CourseCopy grading_copy(const std::vector<Lesson>& lessons) {
  CourseCopy copy;
  for (const char* part : kHarnessParts) add_tree(copy, installation().source, part);
  for (const Lesson& lesson : lessons) add_exercise(copy, lesson, false);
  return copy;
}

CourseCopy student_copy(const std::vector<Lesson>& lessons) {
  CourseCopy copy = grading_copy(lessons);
  for (const char* file : {".devcontainer/Dockerfile", ".devcontainer/devcontainer.json"}) {
    add_tree(copy, installation().source, file);
  }
  for (const char* page : kStudentPages) {
    add_tree(copy, installation().source, fs::path("docs") / page);
  }
  for (std::size_t i = 0; i < lessons.size(); ++i) {
    auto page = read_walkthrough(lessons[i]);
    if (!page) continue;
    if (lessons[i].has_solution()) {  // Or else the answers are gone already.
      page = without_answers(*page, folder_of(lessons[i]) / "README.md");
      if (i + 1 < lessons.size()) {
        *page += fmt::format("\nNext: {}.\n", link_to(lessons[i + 1], ".."));
      }
    }
    add_walkthrough(copy, lessons[i], *page);
  }
  finish(copy, lessons);
  return copy;
}

CourseCopy workspace_copy(const std::vector<Lesson>& lessons) {
  CourseCopy copy{{".gitignore", {"/.clinic/\n"}}};
  for (const char* part : {".gitattributes", "docs", "common/cuda"}) {
    add_tree(copy, installation().source, part);
  }
  for (const Lesson& lesson : lessons) {
    copy.merge(exercise_copy(lesson));
    if (const auto page = read_walkthrough(lesson)) add_walkthrough(copy, lesson, *page);
  }
  finish(copy, lessons);
  for (auto& [path, file] : copy) {  // A workspace has no launcher.
    if (!path.ends_with(".md") || is_about_clones(path)) continue;
    for (std::size_t at = 0; (at = file.content.find("./clinic", at)) != std::string::npos;) {
      file.content.erase(at, 2);
    }
  }
  return copy;
}

}  // namespace clinic::grader
