#include "cli/reset.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "cli/command.hpp"
#include "grader/files.hpp"
#include "grader/starter.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

// Beside the file, where neither cleaning the cache nor `git clean -X` reaches it.
std::filesystem::path keep_copy(const std::filesystem::path& file) {
  for (int number = 1;; ++number) {
    auto copy = file.parent_path() / fmt::format("kernel.saved-{}.cu", number);
    if (std::filesystem::exists(std::filesystem::symlink_status(copy))) continue;
    std::error_code error;
    if (std::filesystem::copy_file(file, copy, error)) return copy;
    if (error == std::errc::file_exists) continue;  // Another clinic was quicker.
    unlink(copy.c_str());                           // Half a copy would pass for a whole one.
    throw std::system_error(error,
                            "nothing was reset, as there is no place for a copy of your file");
  }
}

}  // namespace

int reset(const grader::Lesson& lesson) {
  const auto terminal = report::Terminal::for_standard_output();
  const std::string starter = grader::Starter(lesson).text();
  const std::string name = terminal.shorten(lesson.student_file);
  if (report::read_file(lesson.student_file) == starter) {
    fmt::print("{} is the starter already.\n", name);
    return kPassed;
  }
  if (std::filesystem::exists(lesson.student_file)) {
    fmt::print("Your version is kept as {}\n", terminal.shorten(keep_copy(lesson.student_file)));
  }
  grader::replace_file(lesson.student_file, starter);
  fmt::print("{} is the starter again.\n", name);
  return kPassed;
}

}  // namespace clinic::cli
