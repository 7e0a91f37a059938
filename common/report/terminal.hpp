// Findings and verdicts as text for an 80-column terminal.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "report/diagnosis.hpp"
#include "report/finding.hpp"
#include "report/verdict.hpp"

namespace clinic::report {

class Terminal {
 public:
  static constexpr std::size_t kColumns = 80;
  static constexpr std::string_view kBold = "1";
  static constexpr std::string_view kFaint = "2";
  static constexpr std::string_view kRed = "1;31";
  static constexpr std::string_view kGreen = "1;32";
  static constexpr std::string_view kYellow = "1;33";
  static constexpr std::string_view kBlue = "1;34";

  // Paths inside `folder` are shown relative to it.
  Terminal(bool colour, std::filesystem::path folder);
  // Colour only if standard output is a terminal and NO_COLOR is not set.
  static Terminal for_standard_output();
  static Terminal for_standard_error();

  // By the names that findings give them.
  using Sources = std::map<std::string, std::string>;
  // For someone else's report: it quotes these sources and reads no file, since `#line` lets a
  // program name any path.
  [[nodiscard]] Terminal quoting_only(Sources sources) const;
  // For a page, which breaks the lines of prose itself.
  [[nodiscard]] Terminal unwrapped() const;

  // Quotes the source lines from the files that the finding names.
  [[nodiscard]] std::string render(const Finding& finding) const;
  [[nodiscard]] std::string render(const Verdict& verdict) const;
  [[nodiscard]] std::string render(const Diagnosis& diagnosis) const;
  // The verdict's findings and what its program printed, each followed by an empty line.
  [[nodiscard]] std::string evidence(const Verdict& verdict) const;
  [[nodiscard]] std::string shorten(const std::filesystem::path& path) const;
  [[nodiscard]] std::string paint(std::string_view style, std::string_view text) const;
  // "tag: text", with the later lines indented.
  [[nodiscard]] std::string paragraph(std::string_view style, std::string_view tag,
                                      std::string_view text) const;

 private:
  [[nodiscard]] std::string tidy(std::string_view text) const;
  [[nodiscard]] std::string source_of(const std::string& file) const;
  [[nodiscard]] std::string excerpt(const std::vector<Location>& locations) const;
  [[nodiscard]] std::string listing(const std::vector<Finding>& findings, std::size_t most) const;
  [[nodiscard]] std::string printed_output(const std::string& output) const;
  [[nodiscard]] std::string stage_table(const Verdict& verdict) const;

  bool colour_;
  std::filesystem::path folder_;
  std::optional<Sources> sources_;
  std::size_t prose_columns_ = kColumns;
};

// Whether it is a terminal that understands escape sequences.
bool is_screen(int descriptor);

// The line that ends a report: how to learn more about its gravest finding. Empty if it has none.
std::string pointer_to_explanation(const std::vector<Finding>& findings, std::string_view command);

}  // namespace clinic::report
