#include "cli/solution.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include <iostream>
#include <stdexcept>
#include <utility>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/interrupts.hpp"
#include "grader/patch.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

bool wants_spoiler(const grader::Lesson& lesson) {
  if (isatty(STDIN_FILENO) == 0) {
    throw std::invalid_argument(
        fmt::format("{} is not solved yet; to see its solution, add --yes", lesson.name));
  }
  fmt::print(stderr,
             "{} is not solved yet, and {} hint {} gives less away.\n"
             "Show the solution? [y/N] ",
             report::printable(lesson.name), grader::command_name(), lesson.number());
  pollfd keyboard{.fd = STDIN_FILENO, .events = POLLIN};
  poll(&keyboard, 1, -1);  // Unlike a read, it ends at Ctrl-C.
  grader::throw_if_interrupted();
  std::string answer;
  std::getline(std::cin, answer);
  return answer.starts_with('y') || answer.starts_with('Y');
}

// The hunks of a unified diff. Line ends and a byte order mark do not count.
std::vector<std::string> difference(const std::string& from, const std::string& to) {
  const grader::ScratchFolder scratch;
  grader::write_file(scratch.path() / "from", report::plain_lines(from));
  grader::write_file(scratch.path() / "to", report::plain_lines(to));
  const std::vector<std::string> lines = report::split_lines(
      grader::diff(scratch.path() / "from", scratch.path() / "to", {"-a", "-u"}));
  if (lines.empty()) return {};
  return {lines.begin() + 2, lines.end()};
}

// The rest of a long line goes on the next, under the same sign.
void print_diff_line(const report::Terminal& terminal, const std::string& line) {
  using report::Terminal;
  const char sign = line.front();
  const std::string_view style = sign == '+'   ? Terminal::kGreen
                                 : sign == '-' ? Terminal::kRed
                                               : Terminal::kBlue;
  const std::string code = report::printable(line.substr(1));
  const std::string deeper = "    ";
  const std::size_t room = Terminal::kColumns - 1;
  std::string indent;
  for (const std::string& row :
       report::wrap(code, report::width(code) <= room ? room : room - deeper.size())) {
    const std::string text = fmt::format("{}{}{}", sign, std::exchange(indent, deeper), row);
    fmt::print("{}\n", sign == ' ' ? text : terminal.paint(style, text));
  }
}

}  // namespace

int solution(const grader::Lesson& lesson, bool confirmed) {
  const std::string fixed = grader::read_source(grader::solution_of(lesson));
  if (!confirmed && !Progress::of_course().is_solved(lesson) && !wants_spoiler(lesson)) {
    return kPassed;
  }
  const auto terminal = report::Terminal::for_standard_output();
  const bool exists = std::filesystem::exists(lesson.student_file);
  const std::vector<std::string> lines =
      difference(exists ? grader::read_source(lesson.student_file) : "", fixed);
  if (lines.empty()) {
    fmt::print("Your file is the same as the solution.\n");
    return kPassed;
  }
  fmt::print("--- {}\n+++ {}\n", terminal.shorten(lesson.student_file),
             terminal.shorten(lesson.solution_file));
  for (const std::string& line : lines) print_diff_line(terminal, line);
  return kPassed;
}

}  // namespace clinic::cli
