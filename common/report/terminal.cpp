#include "report/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "report/profile_table.hpp"
#include "report/text.hpp"

namespace clinic::report {
namespace {

constexpr std::size_t kMostSourceRows = 3;  // For one long line of source.
constexpr std::size_t kMostOutputLines = 10;
constexpr std::size_t kMostLessonFindings = 8;
constexpr std::size_t kMostProgramFindings = 20;

constexpr std::array kSeverityStyles{Terminal::kRed, Terminal::kYellow, Terminal::kBlue};
constexpr std::array kStatusStyles{Terminal::kGreen, Terminal::kRed, Terminal::kFaint};

struct QuotedLine {
  int number = 0;
  std::string code;
  std::string label;
};

// The lines in the file's order, without the indentation that they share.
std::vector<QuotedLine> quote(const std::vector<Location>& locations, std::string_view text) {
  const auto source = split_lines(text);
  std::vector<QuotedLine> lines;
  std::size_t indent = std::string::npos;
  for (const Location& location : locations) {
    const auto index = static_cast<std::size_t>(location.line) - 1;
    std::string code = index < source.size() ? printable(source[index]) : "";
    code.erase(code.find_last_not_of(' ') + 1);
    if (code.empty() && location.label.empty()) continue;
    indent = std::min(indent, code.find_first_not_of(' '));
    const auto place = std::ranges::upper_bound(lines, location.line, {}, &QuotedLine::number);
    lines.insert(place, {location.line, std::move(code), printable(location.label)});
  }
  for (QuotedLine& line : lines) line.code.erase(0, indent);
  return lines;
}

// The first rows of a long line. The later ones stand four columns further in than the line does.
std::vector<std::string> hanging_rows(const std::string& line, std::size_t columns) {
  std::vector<std::string> rows{wrap(line, columns).front()};
  const std::size_t rest = line.find_first_not_of(' ', rows.front().size());
  if (rest == std::string::npos) return rows;
  const std::string indent(std::min(line.find_first_not_of(' '), columns / 4) + 4, ' ');
  for (const std::string& row : wrap(line.substr(rest), columns - indent.size())) {
    if (rows.size() < kMostSourceRows) rows.push_back(indent + row);
  }
  return rows;
}

bool takes_colour(int descriptor) {
  const char* no_colour = std::getenv("NO_COLOR");
  return is_screen(descriptor) && (no_colour == nullptr || *no_colour == '\0');
}

// "2 errors and 1 warning in a run of 3 kernel launches"
std::string summary(const Diagnosis& diagnosis) {
  std::uint64_t launches = 0;
  for (const KernelCounters& kernel : diagnosis.counters) launches += kernel.launches;
  const std::size_t errors = diagnosis.count(Severity::error);
  std::string text = errors > 0 ? quantity(errors, "error", "errors") : "no errors";
  if (const std::size_t warnings = diagnosis.count(Severity::warning); warnings > 0) {
    text += " and " + quantity(warnings, "warning", "warnings");
  }
  if (diagnosis.unchecked.empty()) {
    text += launches > 0 ? " in a run of " + quantity(launches, "kernel launch", "kernel launches")
                         : " in a run that launched no kernel";
  } else if (errors == 0) {
    text += " so far";
  }
  if (diagnosis.exit_status.value_or(0) != 0) {
    text = fmt::format("the program exited with status {}; {}", *diagnosis.exit_status, text);
  }
  return text;
}

}  // namespace

Terminal::Terminal(bool colour, std::filesystem::path folder)
    : colour_(colour), folder_(std::move(folder)) {}

Terminal Terminal::for_standard_output() {
  return {takes_colour(STDOUT_FILENO), std::filesystem::current_path()};
}

Terminal Terminal::for_standard_error() {
  return {takes_colour(STDERR_FILENO), std::filesystem::current_path()};
}

Terminal Terminal::quoting_only(Sources sources) const {
  Terminal terminal = *this;
  terminal.sources_ = std::move(sources);
  return terminal;
}

Terminal Terminal::unwrapped() const {
  Terminal terminal = *this;
  terminal.prose_columns_ = std::string::npos;
  return terminal;
}

std::string Terminal::source_of(const std::string& file) const {
  if (!sources_) return read_file(file).value_or("");
  const auto found = sources_->find(file);
  return found == sources_->end() ? "" : found->second;
}

std::string Terminal::shorten(const std::filesystem::path& path) const {
  const std::filesystem::path relative = path.lexically_relative(folder_);
  const bool inside = !relative.empty() && *relative.begin() != "..";
  return printable(inside ? relative.string() : path.string());
}

// Printable, and with the paths that it mentions shortened.
std::string Terminal::tidy(std::string_view text) const {
  const std::string prefix = ' ' + folder_.string() + '/';
  std::string padded = ' ' + std::string(text);
  for (std::size_t at = 0;
       folder_.has_filename() && (at = padded.find(prefix, at)) != std::string::npos;) {
    padded.replace(at, prefix.size(), " ");
  }
  return printable(padded.substr(1));
}

std::string Terminal::paint(std::string_view style, std::string_view text) const {
  return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : std::string(text);
}

std::string Terminal::paragraph(std::string_view style, std::string_view tag,
                                std::string_view text) const {
  const std::string whole = fmt::format("{}: {}", tag, tidy(text));
  const std::string first = wrap(whole, prose_columns_).front();
  std::string result = paint(style, tag) + first.substr(tag.size()) + '\n';
  const std::size_t rest = whole.find_first_not_of(' ', first.size());
  if (rest == std::string::npos) return result;
  for (const std::string& line : wrap(whole.substr(rest), prose_columns_ - 6)) {
    result += fmt::format("      {}\n", line);
  }
  return result;
}

// Labels stand beside their lines if all of them fit, and below them otherwise.
std::string Terminal::excerpt(const std::vector<Location>& locations) const {
  const Location& first = locations.front();
  std::string text = fmt::format(" {} {}{}\n", paint(kBlue, "-->"), shorten(first.file),
                                 first.line > 0 ? fmt::format(":{}", first.line) : "");
  const std::vector<QuotedLine> lines = quote(locations, source_of(first.file));
  if (lines.empty()) return text;

  const std::size_t digits = fmt::formatted_size("{}", lines.back().number);
  const std::size_t room = kColumns - digits - 3;
  std::size_t code_width = 0;
  std::size_t label_width = 0;
  for (const QuotedLine& line : lines) {
    code_width = std::max(code_width, width(line.code));
    label_width = std::max(label_width, width(line.label));
  }
  const bool beside = code_width + 2 + label_width <= room;
  const auto add_row = [&](const std::string& number, const std::string& content) {
    text += fmt::format("{} {}\n", paint(kBlue, fmt::format("{:>{}} |", number, digits)), content);
  };

  int previous = 0;
  for (const QuotedLine& line : lines) {
    const std::string number = std::to_string(line.number);
    const bool repeated = std::exchange(previous, line.number) == line.number;
    if (beside && !line.label.empty()) {
      const std::string code = repeated ? "" : line.code;
      add_row(repeated ? "" : number,
              fmt::format("{}{:{}}{}", code, "", code_width + 2 - width(code),
                          paint(kYellow, line.label)));
      continue;
    }
    const auto rows = wrap(line.code, room);
    for (std::size_t row = 0; !repeated && row < std::min(rows.size(), kMostSourceRows); ++row) {
      add_row(row == 0 ? number : "", rows[row]);
    }
    if (line.label.empty()) continue;
    const std::string indent(std::min(line.code.find_first_not_of(' '), room / 4), ' ');
    std::string_view marker = "^ ";
    for (const std::string& part : wrap(line.label, room - indent.size() - 2)) {
      add_row("", indent + paint(kYellow, fmt::format("{}{}", std::exchange(marker, "  "), part)));
    }
  }
  return text;
}

std::string Terminal::render(const Finding& finding) const {
  std::string text =
      paragraph(kSeverityStyles.at(static_cast<std::size_t>(finding.severity)),
                fmt::format("{}[{}]", name(finding.severity), name(finding.kind)), finding.message);
  for (std::vector<Location> left = finding.locations; !left.empty();) {
    const std::string file = left.front().file;
    const auto in_file = [&file](const Location& location) { return location.file == file; };
    std::vector<Location> here;
    std::ranges::copy_if(left, std::back_inserter(here), in_file);
    std::erase_if(left, in_file);
    text += excerpt(here);
  }
  for (const std::string& line : finding.picture) text += fmt::format("  {}\n", printable(line));
  for (const std::string& note : finding.notes) text += paragraph(kBold, "note", note);
  if (!finding.help.empty()) text += paragraph(kGreen, "help", finding.help);
  return text;
}

std::string Terminal::listing(const std::vector<Finding>& findings, std::size_t most) const {
  std::string text;
  for (std::size_t i = 0; i < std::min(findings.size(), most); ++i) {
    text += render(findings[i]) + '\n';
  }
  if (findings.size() > most) {
    text += fmt::format("{} more findings are not shown{}.\n\n", findings.size() - most,
                        sources_ ? "" : "; --json lists them all");
  }
  return text;
}

std::string Terminal::printed_output(const std::string& output) const {
  const auto lines = split_lines(output);
  std::string text = "The program printed:\n";
  for (std::size_t i = 0; i < std::min(lines.size(), kMostOutputLines); ++i) {
    for (const std::string& row : hanging_rows(tidy(lines[i]), kColumns - 4)) {
      text += fmt::format("  | {}\n", row);
    }
  }
  if (lines.size() > kMostOutputLines) text += "  (and more)\n";
  return text;
}

std::string Terminal::stage_table(const Verdict& verdict) const {
  constexpr std::size_t kDetailColumn = 23;
  std::string text;
  for (const StageResult& stage : verdict.stages) {
    const std::string_view status = name(stage.status);
    text += fmt::format("  {:<12}{}", name(stage.stage),
                        paint(kStatusStyles.at(static_cast<std::size_t>(stage.status)), status));
    std::size_t gap = kDetailColumn - 14 - status.size();
    for (const std::string& line : wrap(printable(stage.detail), kColumns - kDetailColumn)) {
      text += line.empty() ? "\n" : std::string(gap, ' ') + line + '\n';
      gap = kDetailColumn;
    }
  }
  return text;
}

std::string Terminal::evidence(const Verdict& verdict) const {
  const std::string findings = listing(verdict.findings, kMostLessonFindings);
  return verdict.output.empty() ? findings : findings + printed_output(verdict.output) + '\n';
}

std::string Terminal::render(const Verdict& verdict) const {
  std::string text = paragraph(kBold, printable(verdict.lesson), verdict.title) + '\n';
  text += evidence(verdict) + stage_table(verdict) + '\n';

  const std::string file = shorten(verdict.file);
  if (const auto stage = verdict.failed_stage()) {
    return text + paragraph(kRed, "FAILED", fmt::format("{} stops at `{}`", file, name(*stage)));
  }
  return text + (verdict.judged ? paragraph(kGreen, "PASSED", file)
                                : paragraph(kYellow, "NOT JUDGED", file));
}

std::string Terminal::render(const Diagnosis& diagnosis) const {
  std::string text = "\n";
  if (diagnosis.profiled) text += profile_tables(diagnosis.counters, *this);
  text += listing(diagnosis.findings, kMostProgramFindings);
  if (diagnosis.timed_events) {
    text += paragraph(kBold, "note",
                      "the times that this program took from CUDA events are not a GPU's: they say "
                      "nothing about its speed");
  }
  if (diagnosis.result() == Diagnosis::Result::not_judged) {
    return text + paragraph(kYellow, "NOT FULLY CHECKED",
                            fmt::format("{}; {}", diagnosis.unchecked, summary(diagnosis)));
  }
  if (diagnosis.result() == Diagnosis::Result::clean) {
    return text + paragraph(kGreen, "CLEAN", summary(diagnosis));
  }
  if (!diagnosis.unchecked.empty()) {
    text += paragraph(kBold, "note", "not fully checked: " + diagnosis.unchecked);
  }
  return text + paragraph(kRed, "FAILED", summary(diagnosis));
}

bool is_screen(int descriptor) {
  const char* type = std::getenv("TERM");
  return isatty(descriptor) != 0 && (type == nullptr || std::string_view(type) != "dumb");
}

std::string pointer_to_explanation(const std::vector<Finding>& findings, std::string_view command) {
  if (findings.empty()) return "";
  return fmt::format("To learn more: {} explain {}\n", command,
                     name(std::ranges::min_element(findings, {}, &Finding::severity)->kind));
}

}  // namespace clinic::report
