#include "cli/starters.hpp"

#include <fmt/format.h>

#include "cli/command.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/starter.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {

int starters(bool record) {
  const auto terminal = report::Terminal::for_standard_output();
  int status = kPassed;
  for (const grader::Lesson& lesson : grader::load_lessons(grader::writable_course())) {
    const std::string patch = grader::current_patch(lesson);
    const std::filesystem::path path = grader::patch_path(lesson);
    if (report::read_file(path) == patch) continue;
    if (record) {
      grader::replace_file(path, patch);
      fmt::print("wrote {}\n", terminal.shorten(path));
    } else {
      fmt::print("{} does not match the lesson's file\n", terminal.shorten(path));
      status = kFault;
    }
  }
  if (status == kFault)
    fmt::print("If those files are the starters, run this again with --record.\n");
  return status;
}

}  // namespace clinic::cli
