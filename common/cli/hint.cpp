#include "cli/hint.hpp"

#include <fmt/format.h>

#include <stdexcept>

#include "cli/command.hpp"
#include "cli/markdown.hpp"
#include "cli/progress.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

// What stands between each `<summary>Hint N</summary>` and its `</details>`.
std::vector<std::string> read_hints(const std::filesystem::path& walkthrough) {
  const std::string page = report::read_file(walkthrough).value_or("");
  std::vector<std::string> hints;
  for (std::size_t at = 0; (at = page.find("<summary>Hint", at)) != std::string::npos;) {
    constexpr std::string_view kTitleEnd = "</summary>";
    at = page.find(kTitleEnd, at);
    if (at == std::string::npos) break;
    at += kTitleEnd.size();
    const std::string body = page.substr(at, page.find("</details>", at) - at);
    hints.push_back(plain_text(read_markdown(report::split_lines(body))));
  }
  if (hints.empty()) throw std::runtime_error("there are no hints in " + walkthrough.string());
  return hints;
}

}  // namespace

int hint(const grader::Lesson& lesson) {
  const auto terminal = report::Terminal::for_standard_output();
  const std::vector<std::string> hints = read_hints(walkthrough_of(lesson));
  const auto show = [&](std::size_t index) {
    const std::string title = fmt::format("Hint {} of {} for {}", index + 1, hints.size(),
                                          report::printable(lesson.name));
    fmt::print("{}\n{}\n", terminal.paint(report::Terminal::kBold, title), hints[index]);
  };

  Progress progress = Progress::of_course();
  const std::size_t seen = progress.hints_seen(lesson);
  if (seen < hints.size()) {
    show(seen);
    progress.see_next_hint(lesson);
  } else {
    for (std::size_t index = 0; index < hints.size(); ++index) show(index);
  }
  if (seen + 1 < hints.size()) {
    fmt::print("For the next one: {} hint {}\n", grader::command_name(), lesson.number());
  } else if (lesson.has_solution()) {
    fmt::print("There are no more hints. For the fix: {} solution {}\n", grader::command_name(),
               lesson.number());
  } else {
    fmt::print("There are no more hints.\n");
  }
  return kPassed;
}

}  // namespace clinic::cli
