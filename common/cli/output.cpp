#include "cli/output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <set>
#include <stdexcept>
#include <utility>

#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {

// A log keeps each line whole, so that it can be searched.
void print_error(std::string_view message, std::FILE* stream) {
  using report::Terminal;
  const auto terminal = stream == stdout ? Terminal::for_standard_output() : Terminal(false, "/");
  std::fflush(stdout);
  for (const std::string& line : report::split_lines(message)) {
    const std::string text = report::is_screen(fileno(stream))
                                 ? terminal.paragraph(Terminal::kRed, "clinic", line)
                                 : fmt::format("clinic: {}\n", report::printable(line));
    std::fputs(text.c_str(), stream);
  }
}

std::string report_text(const report::Verdict& verdict) {
  return report::Terminal::for_standard_output().render(verdict) +
         report::pointer_to_explanation(verdict.findings, grader::command_name());
}

void print_beside(std::string label, std::size_t column, std::string_view text) {
  for (const std::string& line : report::split_lines(text)) {
    for (const std::string& row :
         report::wrap(report::printable(line), report::Terminal::kColumns - column)) {
      fmt::print("{:<{}}{}\n", std::exchange(label, ""), column, row);
    }
  }
}

void require_place_for(std::string_view option, const std::optional<std::string>& output,
                       const std::vector<std::string>& inputs) {
  namespace fs = std::filesystem;
  if (!output || output == "-") return;
  std::error_code missing;
  const auto is_output = [&](const std::string& in) {
    return fs::equivalent(*output, in, missing);
  };
  if (is_source_name(*output) || is_source_name(fs::canonical(*output, missing)) ||
      std::ranges::any_of(inputs, is_output)) {
    throw std::invalid_argument(
        fmt::format("{} would overwrite {}; name a file for the report, such as report.{}", option,
                    *output, option.substr(2)));
  }
  const fs::path target = fs::exists(*output, missing)
                              ? fs::path(*output)
                              : fs::absolute(*output, missing).parent_path();
  if (fs::is_directory(*output, missing) || access(target.c_str(), W_OK) != 0) {
    throw std::invalid_argument(fmt::format("{} cannot write the file {}", option, *output));
  }
}

bool is_source_name(const std::string& file) {
  static const std::set<std::filesystem::path> extensions{".cu",  ".cuh", ".c", ".cc",
                                                          ".cpp", ".cxx", ".h", ".hpp"};
  return extensions.contains(std::filesystem::path(file).extension());
}

void write_json(const std::optional<std::string>& output, const std::string& json) {
  if (output == "-") {
    fmt::print("{}", json);
  } else if (output) {
    std::fflush(stdout);  // The file may be /dev/stdout.
    grader::write_file(*output, json);
  }
}

}  // namespace clinic::cli
