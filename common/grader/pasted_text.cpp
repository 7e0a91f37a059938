#include "grader/pasted_text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <regex.h>

#include <algorithm>
#include <array>

#include "report/text.hpp"

namespace clinic::grader {
namespace {

struct Damage {
  const char* pattern;  // POSIX, over bytes: <regex> would add seconds to the first build.
  const char* message;
  const char* help;
};

// A lone byte after an ASCII one is the same character in Windows' older encoding.
constexpr std::array kDamages{
    Damage{"\xE2\x80[\x98\x99\x9C\x9D\x9E\xB3]|(^|[ -~])[\x91-\x94]",
           "the code has curly quotes where C++ needs straight ones",
           "retype each as a straight \" or '"},
    Damage{"\xE2\x80[\x90-\x95]|\xE2\x88\x92|(^|[ -~])[\x96\x97]",
           "the code has a long dash where C++ needs a minus sign",
           "retype each as -, or as -- where it counts down"},
    Damage{"\xC2\xA0|\xE2\x80[\x80-\x8D\xAF]|\xE3\x80\x80|\xEF\xBB\xBF|(^|[ -~])\xA0",
           "the code has non-breaking or invisible spaces, which C++ does not take for spaces",
           "copy one into your editor's Replace box, and replace them all with a plain space"},
    Damage{"&(lt|gt|amp|quot|nbsp|#[0-9]+);",
           "the code has HTML entities, such as `&lt;`, in place of its characters",
           "replace &lt; with <, &gt; with >, &quot; with \", &nbsp; with a space, and then &amp; "
           "with &"},
    Damage{"^[ \t]*#[ \t]*include[ \t]*(<[ \t]*>[ \t]*)?$",
           "an `#include` has lost its header's name, which was taken for an HTML tag",
           "put it back; the usual ones are <stdio.h>, <stdlib.h>, <iostream> and <vector>"},
    Damage{"^([^#]*[ \t;{}>])?(\\*\\*|_)?(global|device|host|shared|constant|managed)(\\*\\*|_)?"
           "[ \t]+[A-Za-z_]|^(\\*\\*|_)?(global|device)(\\*\\*|_)?[ \t]*$|"
           "(^|[^A-Za-z0-9_.>])(\\*\\*|_)?sync(threads|warp)[ \t]*\\(",
           "a CUDA keyword has lost its underscores, which were taken for bold or italic marks",
           "write __global__, __device__, __host__, __shared__ and __constant__ with two "
           "underscores on each side, and __syncthreads() with two in front"},
    Damage{"<[ \t]+<[ \t]*<|[A-Za-z0-9_>][ \t]*<<<?[ \t]*>>>?[ \t]*\\(",
           "a launch's `<<<blocks, threads>>>` has been split up or emptied",
           "write it as kernel<<<blocks, threads>>>(arguments)"},
};

// Comments are blanked, and so is what lies between quotes: any character is at home there.
std::string only_code(std::string text) {
  const auto blank = [&text](std::size_t from, std::size_t to) {
    for (; from < std::min(to, text.size()); ++from) text[from] = text[from] == '\n' ? '\n' : ' ';
  };
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "//") == 0) {
      blank(at, text.find('\n', at));
    } else if (text.compare(at, 2, "/*") == 0) {
      blank(at, std::min(text.find("*/", at + 2), text.size()) + 2);
    } else if (text[at] == '"' || text[at] == '\'') {
      std::size_t end = at + 1;
      while (end < text.size() && text[end] != text[at] && text[end] != '\n') {
        end += text[end] == '\\' ? 2 : 1;
      }
      if (end >= text.size() || text[end] == '\n') continue;  // Its partner may be a curly one.
      blank(at + 1, end);
      at = end;
    }
  }
  return text;
}

std::vector<int> lines_matching(const char* pattern, const std::vector<std::string>& lines) {
  regex_t compiled;
  regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB);
  std::vector<int> numbers;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (regexec(&compiled, lines[i].c_str(), 0, nullptr, 0) == 0) {
      numbers.push_back(static_cast<int>(i) + 1);
    }
  }
  regfree(&compiled);
  return numbers;
}

report::Finding describe_damage(const Damage& damage, const std::string& file,
                                std::vector<int> lines) {
  constexpr std::size_t kMostListed = 12;
  report::Finding finding{
      .kind = report::Kind::compile_error,
      .message = fmt::format("{}; it was probably pasted from a web page", damage.message),
      .locations = {{file, lines.front()}},
      .help = damage.help};
  if (const std::size_t count = lines.size(); count > 1) {
    lines.resize(std::min(count, kMostListed));
    finding.notes = {fmt::format("{} lines are like this: {}{}", count, fmt::join(lines, ", "),
                                 count > kMostListed ? " and more" : "")};
  }
  return finding;
}

}  // namespace

std::vector<report::Finding> damage_from_pasting(const report::Finding& error) {
  const report::Location& place = error.locations.front();
  constexpr std::size_t kLongestLine = 4000;  // The search takes time with the square of this.
  const std::string text = report::read_file(place.file).value_or("");
  for (const std::string& line : report::split_lines(text)) {
    if (line.size() > kLongestLine) return {};
  }
  const auto code = report::split_lines(only_code(text));
  std::vector<report::Finding> findings;
  bool explained = false;
  for (const Damage& damage : kDamages) {
    const std::vector<int> lines = lines_matching(damage.pattern, code);
    if (lines.empty()) continue;
    const bool is_cause = std::ranges::binary_search(lines, place.line);
    explained = explained || is_cause;
    findings.insert(is_cause ? findings.begin() : findings.end(),
                    describe_damage(damage, place.file, lines));
  }
  if (!explained) return {};
  findings.front().notes.push_back(
      fmt::format("of line {}, the compiler says: {}", place.line, error.message));
  return findings;
}

}  // namespace clinic::grader
