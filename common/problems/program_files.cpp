#include "problems/program_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace clinic::problems {
namespace {

constexpr std::string_view kWhiteSpace = " \t\r\n\f\v";

struct Layout {
  std::string_view description;
  std::string_view start;
  std::string_view space;
  std::string_view line_end;
  bool final_line_end = true;
};

InputFiles laid_out(const InputFiles& plain, const Layout& layout) {
  InputFiles files{.description = std::string(layout.description)};
  for (const auto& [name, text] : plain.content) {
    std::string& out = files.content[name] = layout.start;
    for (const char c : std::string_view(text).substr(0, text.size() - 1)) {
      if (c == ' ') {
        out += layout.space;
      } else if (c == '\n') {
        out += layout.line_end;
      } else {
        out += c;
      }
    }
    if (layout.final_line_end) out += layout.line_end;
  }
  return files;
}

void add_damaged(const InputFiles& plain, const std::string& name, std::vector<InputFiles>& all) {
  const auto add = [&](std::string_view damage) -> std::map<std::string, std::string>& {
    all.push_back({plain.content, fmt::format("{} {}", name, damage), name});
    return all.back().content;
  };
  const std::string& text = plain.content.at(name);
  const std::string without_last = text.substr(0, text.find_last_of(" \n", text.size() - 2) + 1);
  add("is missing").erase(name);
  add("is one number short")[name] = without_last;
  add("has one number too many")[name] = text + "1\n";
  add("has a word in place of its last number")[name] = without_last + "none\n";
}

report::Finding malformed(std::string message) {
  return {.kind = report::Kind::wrong_result,
          .message = std::move(message),
          .help = "write each number once, with nothing but white space between them"};
}

}  // namespace

InputFiles plain_files(const Shape& shape, const std::vector<Array>& inputs) {
  InputFiles files;
  std::string& sizes = files.content[kSizesFile] = to_string(shape) + '\n';
  std::ranges::replace(sizes, 'x', ' ');
  for (const Array& input : inputs) {
    std::string& text = files.content[input.name];
    for (std::size_t cell = 0; cell < input.cells(); ++cell) {
      const bool ends_row = (cell + 1) % input.cols == 0;
      text += fmt::format("{}{}", input.as<float>()[cell], ends_row ? '\n' : ' ');
    }
  }
  return files;
}

std::vector<InputFiles> awkward_files(const InputFiles& plain) {
  std::vector all{
      laid_out(plain, {"the files have tabs and blank lines", "\n  ", " \t", " \n\n"}),
      laid_out(plain, {"each file is one line with no line end", "", " ", " ", false}),
      laid_out(plain, {"the files have Windows line ends (CRLF)", "", " ", "\r\n"}),
      laid_out(plain, {"the files start with a UTF-8 byte order mark", "\xEF\xBB\xBF", " ", "\n"})};
  for (const auto& file : plain.content) add_damaged(plain, file.first, all);
  return all;
}

std::optional<report::Finding> parse_output(std::string_view text, Array& output) {
  std::size_t count = 0;
  for (std::size_t start = text.find_first_not_of(kWhiteSpace); start != std::string_view::npos;) {
    const std::size_t end = std::min(text.find_first_of(kWhiteSpace, start), text.size());
    const char* digits = text.data() + start + (text[start] == '+' && end > start + 1 ? 1 : 0);
    double value = 0;
    if (std::from_chars(digits, text.data() + end, value).ptr != text.data() + end) {
      const auto line = std::ranges::count(text.substr(0, start), '\n') + 1;
      return malformed(fmt::format("{}, line {}: item {} is `{}`, which is not a number",
                                   output.name, line, count + 1,
                                   text.substr(start, std::min<std::size_t>(end - start, 24))));
    }
    if (count < output.cells()) output.as<float>()[count] = static_cast<float>(value);
    ++count;
    start = text.find_first_not_of(kWhiteSpace, end);
  }
  if (count == output.cells()) return std::nullopt;
  return malformed(
      fmt::format("{} holds {} numbers; it should hold {}", output.name, count, output.cells()));
}

}  // namespace clinic::problems
