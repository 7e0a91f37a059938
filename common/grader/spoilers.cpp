#include "grader/spoilers.hpp"

#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <stdexcept>

#include "report/text.hpp"

namespace clinic::grader {
namespace {

bool opens_block_about_solution(const std::string& line) {
  if (!line.starts_with("<!-- begin ")) return false;
  if (line.starts_with("<!-- begin diff")) return true;
  const std::size_t open = line.find('{');
  if (open == std::string::npos) return false;
  const YAML::Node options = YAML::Load(line.substr(open, line.rfind('}') + 1 - open));
  return options["fault"] || options["solution"].as<bool>(false) || options["both"].as<bool>(false);
}

// The `[` that matches the `]` at `close`.
std::size_t opening_bracket(std::string_view text, std::size_t close) {
  int depth = 0;
  for (std::size_t at = close + 1; at-- > 0;) {
    if (text[at] == ']') ++depth;
    if (text[at] == '[' && --depth == 0) return at;
  }
  return std::string_view::npos;
}

// Code has `](` too, as in `[&](int i)`.
bool is_in_code(std::string_view before) {
  return std::ranges::count(before, '`') % 2 == 1;  // A fence has three.
}

}  // namespace

std::string without_answers(std::string_view walkthrough, const std::filesystem::path& file) {
  std::string page = report::plain_lines(walkthrough);
  const std::size_t afterwards = page.find("\n## Afterwards");
  const std::size_t hint = page.rfind("<summary>Hint", afterwards);
  const std::size_t end = hint == std::string::npos ? afterwards : page.rfind("<details", hint);
  if (end == std::string::npos) {
    throw std::runtime_error(file.string() +
                             " needs the heading `## Afterwards`, to mark where its answers begin");
  }
  page.resize(end);

  std::string kept;
  bool hiding = false;
  for (const std::string& line : report::split_lines(page)) {
    hiding = hiding || opens_block_about_solution(line);
    if (!hiding) kept += line + '\n';
    if (line == "<!-- end -->") hiding = false;
  }
  return kept;
}

std::string without_notes_on_fix(const std::string& manifest) {
  YAML::Node settings = YAML::Load(manifest);
  settings.remove("harmless_alone");
  return YAML::Dump(settings) + '\n';
}

std::string without_links(std::string_view page,
                          const std::function<bool(const std::string&)>& is_gone) {
  std::string text(page);
  for (std::size_t close = 0; (close = text.find("](", close)) != std::string::npos; ++close) {
    const std::size_t open = opening_bracket(text, close);
    const std::size_t end = text.find(')', close);
    if (open == std::string::npos || end == std::string::npos) continue;
    std::string target = text.substr(close + 2, end - close - 2);
    target.resize(std::min(target.size(), target.find_first_of("# ")));
    if (target.empty() || target.find(':') != std::string::npos ||
        is_in_code(std::string_view(text).substr(0, close)) || !is_gone(target)) {
      continue;
    }
    const std::size_t start = open > 0 && text[open - 1] == '!' ? open - 1 : open;
    text.replace(start, end + 1 - start, text.substr(open + 1, close - open - 1));
    close = start;
  }
  return text;
}

}  // namespace clinic::grader
