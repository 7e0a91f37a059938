#include "cli/copies.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/command.hpp"
#include "grader/classroom/marking/scheme.hpp"
#include "grader/delivery.hpp"
#include "grader/installation.hpp"
#include "grader/toolchain.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

void print_changes(const grader::Changes& changes) {
  for (const std::string& path : changes.kept) {
    fmt::print("Left as you edited it: {}\n", report::printable(path));
  }
  fmt::print("{} added, {} brought up to date, {} removed.\n",
             report::quantity(changes.added.size(), "file", "files"), changes.refreshed.size(),
             changes.removed.size());
}

// A copy among the files that are copied would be part of every later one.
void refuse_folder_inside_course(const std::filesystem::path& folder) {
  const std::string wanted =
      std::filesystem::weakly_canonical(std::filesystem::absolute(folder) / ".").string() + '/';
  for (const auto& root : {grader::installation().source, grader::installation().course}) {
    for (const char* part : {"cmake/", "common/", "docs/", "lessons/", "solutions/"}) {
      if (!wanted.starts_with((root / part).string())) continue;
      throw std::invalid_argument(
          fmt::format("{} is among the course's own files; name another folder", folder.string()));
    }
  }
}

}  // namespace

int init(const std::string& folder) {
  const grader::Installation& paths = grader::installation();
  refuse_folder_inside_course(folder);
  const auto lessons =
      grader::load_lessons(grader::is_workspace(paths.course) ? paths.source : paths.course);
  print_changes(grader::deliver(grader::workspace_copy(lessons), folder, grader::kWorkspaceFile));
  if (!std::filesystem::equivalent(folder, ".")) {
    fmt::print("Your workspace is {}. Go there, and run clinic.\n", report::printable(folder));
  } else {
    fmt::print("This folder is your workspace. Run clinic.\n");
  }
  if (grader::programs_on_path("clinic").empty()) {
    fmt::print("First add this folder to your PATH: {}\n",
               report::printable(paths.command.parent_path().string()));
  }
  return kPassed;
}

int export_course(const ExportOptions& options) {
  refuse_folder_inside_course(options.folder);
  std::vector<grader::Lesson> lessons = grader::load_lessons(grader::installation().course);
  if (options.lessons) {
    const auto wanted = classroom::select_lessons(lessons, *options.lessons);
    std::erase_if(lessons, [&](const grader::Lesson& lesson) {
      return std::ranges::count(wanted, lesson.name) == 0;
    });
  }
  const grader::Changes changes =
      grader::deliver(grader::student_copy(lessons), options.folder, ".clinic-export");
  print_changes(changes);
  fmt::print("{} has {} for students, who run ./clinic there.\n", report::printable(options.folder),
             report::quantity(lessons.size(), "lesson", "lessons"));
  if (!changes.kept.empty()) {
    fmt::print("Before you hand it out, see that the edited files give nothing away.\n");
  }
  return kPassed;
}

}  // namespace clinic::cli
