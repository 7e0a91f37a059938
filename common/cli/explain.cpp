#include "cli/explain.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/markdown.hpp"
#include "cli/output.hpp"
#include "grader/installation.hpp"
#include "report/finding.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

struct Section {
  std::string kind;
  std::vector<std::string> lines;
};

std::vector<Section> read_sections() {
  const std::filesystem::path file = grader::installation().docs / "findings.md";
  const auto page = report::read_file(file);
  if (!page) throw std::runtime_error("cannot read " + file.string());
  std::vector<Section> sections(1);
  for (const std::string& line : report::split_lines(*page)) {
    if (line.starts_with("## ")) {
      sections.push_back({line.substr(3)});
    } else {
      sections.back().lines.push_back(line);
    }
  }
  std::erase_if(sections, [](const Section& section) { return !report::kind_named(section.kind); });
  return sections;
}

// A section opens with its severity, and then a sentence that says what it is.
void print_list(const std::vector<Section>& sections) {
  constexpr std::size_t kNameColumns = 20;
  for (const Section& section : sections) {
    const std::string opening = read_markdown(section.lines).at(0).text;
    std::string_view summary = opening;
    if (const std::size_t stop = summary.find(". "); stop != std::string_view::npos) {
      summary = summary.substr(stop + 2);
    }
    summary = summary.substr(0, std::min(summary.find(". "), summary.size() - 1) + 1);
    print_beside(section.kind, kNameColumns, summary);
  }
  fmt::print("\nFor one of them in full: {} explain {}\n", grader::command_name(),
             sections.at(0).kind);
}

// Kinds are also typed as "Shared_Race", or pasted as "error[shared-race]:".
std::string plain_kind(std::string typed) {
  if (const std::size_t open = typed.find('['); open != std::string::npos) {
    typed = typed.substr(open + 1, typed.find(']', open) - open - 1);
  }
  for (char& c : typed) {
    c = c == '_' || c == ' ' ? '-' : static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  }
  return typed;
}

std::string suggestion(const std::string& typed, const std::vector<Section>& sections) {
  std::vector<std::string> kinds;
  kinds.reserve(sections.size());
  for (const Section& section : sections) kinds.push_back(section.kind);
  return report::did_you_mean(typed, kinds)
      .value_or(grader::command_name() + " explain lists them");
}

}  // namespace

int explain(const std::optional<std::string>& kind) {
  const std::vector<Section> sections = read_sections();
  if (!kind) {
    print_list(sections);
    return kPassed;
  }
  const std::string typed = plain_kind(*kind);
  const auto section = std::ranges::find(sections, typed, &Section::kind);
  if (section == sections.end()) {
    throw std::invalid_argument(
        fmt::format("no finding is called \"{}\"; {}", *kind, suggestion(typed, sections)));
  }
  fmt::print("{}\n{}", section->kind, plain_text(read_markdown(section->lines)));
  return kPassed;
}

}  // namespace clinic::cli
