// The project's Markdown pages, with their prose told apart from their code.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "grader/installation.hpp"
#include "report/text.hpp"

namespace clinic::testing {

struct Page {
  std::string prose;                     // With each span of code reduced to one backquote.
  std::vector<std::string> headings;     // With their code.
  std::vector<std::string> spans;        // Of code within the prose.
  std::vector<std::string> shell_lines;  // Of the `sh` blocks, continued lines joined.

  explicit Page(const std::string& markdown) {
    std::string fence;
    std::string text;
    std::string continued;
    for (std::string line : report::split_lines(markdown)) {
      line.erase(0, line.find_first_not_of(' '));
      if (line.starts_with("```")) {
        fence = fence.empty() ? line : "";
      } else if (fence.empty()) {
        if (line.starts_with('#')) headings.push_back(line.substr(line.find(' ') + 1));
        text += line + ' ';
      } else if (fence == "```sh" && line.ends_with('\\')) {
        continued += line.substr(0, line.size() - 1);
      } else if (fence == "```sh") {
        shell_lines.push_back(continued + line);
        continued.clear();
      }
    }
    bool in_span = false;
    for (const char c : text) {
      if (c != '`') {
        (in_span ? spans.back() : prose) += c;
        continue;
      }
      in_span = !in_span;
      if (!in_span) continue;
      spans.emplace_back();
      prose += c;
    }
  }
};

// By path within the checkout. Other folders are builds, or the user's own.
inline std::map<std::string, std::string> project_pages() {
  namespace fs = std::filesystem;
  const fs::path& root = grader::installation().source;
  std::vector<fs::path> files{root / "README.md", root / "CHANGELOG.md"};
  for (const char* folder : {"common", "docs", "lessons", "solutions", "tests", "tools"}) {
    files.insert(files.end(), fs::recursive_directory_iterator(root / folder), {});
  }
  std::map<std::string, std::string> pages;
  for (const fs::path& file : files) {
    if (file.extension() != ".md") continue;
    pages[file.lexically_relative(root)] = report::read_file(file).value();
  }
  return pages;
}

}  // namespace clinic::testing
