#include "report/html_page.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "html_assets.hpp"
#include "report/html.hpp"
#include "report/text.hpp"

namespace clinic::report {
namespace {

std::string as_block(const std::vector<std::string>& lines) {
  std::string html = "<pre>";
  for (const std::string& line : lines) html += as_text(line) + '\n';
  return html + "</pre>\n";
}

std::string headline_of(const Finding& finding) {
  return fmt::format("<b>{}[{}]</b> {}", name(finding.severity), name(finding.kind),
                     as_prose(finding.message));
}

std::string card_of(const Finding& finding, std::size_t number) {
  std::string html = fmt::format("<div class=\"finding {}\" id=\"finding-{}\"><p>{}</p>\n",
                                 name(finding.severity), number, headline_of(finding));
  for (const std::string& note : finding.notes) {
    html += fmt::format("<p><i>note:</i> {}</p>\n", as_prose(note));
  }
  if (!finding.picture.empty()) html += as_block(finding.picture);
  if (!finding.help.empty())
    html += fmt::format("<p><i>help:</i> {}</p>\n", as_prose(finding.help));
  return html + "</div>\n";
}

// The quoted files, with each finding under the first line that it names.
class Sources {
 public:
  Sources(const Verdict& verdict, const Trace& trace)
      : findings_(verdict.findings), trace_(trace), placed_(findings_.size()) {
    add(verdict.file);
    for (const Finding& finding : findings_) {
      for (const Location& location : finding.locations) add(location.file);
    }
    for (const Location& location : trace.lines) add(location.file);
  }

  [[nodiscard]] const std::string& html() const { return html_; }

  // A link to each finding that is beside its source, and the others in full.
  [[nodiscard]] std::string summary() const {
    std::string html;
    for (std::size_t number = 0; number < findings_.size(); ++number) {
      const Finding& finding = findings_[number];
      html +=
          placed_[number]
              ? fmt::format("<p class=\"finding {}\">{} <a href=\"#finding-{}\">line {}</a></p>\n",
                            name(finding.severity), headline_of(finding), number,
                            finding.locations.front().line)
              : card_of(finding, number);
    }
    return html;
  }

 private:
  void add(const std::string& file) {
    if (std::ranges::count(files_, file) != 0) return;
    files_.push_back(file);
    const auto text = read_file(file);
    if (!text) return;
    html_ += fmt::format("<h2>{}</h2>\n", as_text(std::filesystem::path(file).filename().string()));
    Location at{file};
    for (const std::string& line : split_lines(*text)) {
      ++at.line;
      const auto traced = std::ranges::find(trace_.lines, at);
      html_ += fmt::format("<div class=\"line\"{}><span>{}</span><code>{}</code></div>\n",
                           traced == trace_.lines.end()
                               ? ""
                               : fmt::format(" id=\"traced-{}\"", traced - trace_.lines.begin()),
                           at.line, as_text(line));
      annotate(at);
    }
  }

  void annotate(const Location& at) {
    const auto is_here = [&](const Location& location) {
      return location.file == at.file && location.line == at.line;
    };
    for (std::size_t number = 0; number < findings_.size(); ++number) {
      const Finding& finding = findings_[number];
      for (const Location& location : finding.locations) {
        if (!is_here(location) || location.label.empty()) continue;
        html_ += fmt::format("<a class=\"label {}\" href=\"#finding-{}\">↑ {}</a>\n",
                             name(finding.severity), number, as_prose(location.label));
      }
      if (!finding.locations.empty() && is_here(finding.locations.front())) {
        html_ += card_of(finding, number);
        placed_[number] = true;
      }
    }
  }

  const std::vector<Finding>& findings_;
  const Trace& trace_;
  std::vector<bool> placed_;
  std::vector<std::string> files_;
  std::string html_;
};

std::string stages_of(const Verdict& verdict) {
  std::string html;
  for (const StageResult& stage : verdict.stages) {
    html += fmt::format("<li class=\"{1}\"><b>{0}</b> {1} <small>{2}</small></li>\n",
                        name(stage.stage), name(stage.status), as_text(stage.detail));
  }
  return html;
}

// html_page.js reads each event's numbers in this order.
std::string data_of(const Trace& trace) {
  // The script finds a line by its place in the list, so it needs no paths.
  Trace outline{trace.circumstances, trace.lines, trace.arrays, trace.launches, trace.calls};
  for (Location& line : outline.lines) line.file.clear();
  std::string data = "{\"outline\":";
  for (const char c : outline_as_json(outline)) data += c == '<' ? "\\u003c" : std::string(1, c);

  const char* comma = "";
  data += ",\"events\":[";
  for (const Trace::Event& event : trace.events) {
    data += fmt::format("{}[{},{},{},{},{},{},{},{},{},{:d}]", comma, static_cast<int>(event.act),
                        event.launch, event.block, event.thread, event.line, event.array,
                        event.offset, event.size, event.pattern, event.refused);
    comma = ",";
  }
  comma = "";
  data += "],\"patterns\":[";
  for (const Trace::Pattern& pattern : trace.patterns) {
    data += fmt::format("{}[{},[{}]]", comma, pattern.lanes, fmt::join(pattern.distances, ","));
    comma = ",";
  }
  return data + "]}";
}

std::string trace_notice(const Trace& trace) {
  if (trace.calls.empty()) {
    return "<p class=\"notice\">There is no trace to explore: the program did not run on the "
           "simulator, made no CUDA call, or had to be stopped.</p>";
  }
  return fmt::format("<h2>The run {}</h2>\n{}", as_text(trace.circumstances),
                     trace.cut
                         ? "<p class=\"notice\" id=\"cut\">This run was too long to record "
                           "whole, so only its start is shown: a cell that looks untouched may "
                           "have been used later. Try a smaller <code>--size</code>.</p>"
                         : "");
}

}  // namespace

std::string to_html_page(const Verdict& verdict, const Trace& trace) {
  const Sources sources(verdict, trace);
  std::string result = verdict.passed() ? "passed" : "failed";
  if (!verdict.judged) result = "not judged";
  return fmt::format(
      R"({head}<header>
<h1>{title} <small>{lesson}: {result}</small></h1>
<ol id="stages">{stages}</ol>
{findings}</header>
<main>
<section id="run" aria-label="The run">{notice}
<div id="explorer"><noscript>Exploring the run needs JavaScript.</noscript></div>
{output}</section>
<section id="source" aria-label="The source" tabindex="0">{sources}</section>
</main>
<script type="application/json" id="trace">{data}</script>
<script>{script}</script>
</html>
)",
      fmt::arg("lesson", as_text(verdict.lesson)), fmt::arg("title", as_text(verdict.title)),
      fmt::arg("result", result),
      fmt::arg("head", page_head(verdict.lesson + ": " + result, kPageStyle, Scripts::its_own)),
      fmt::arg("stages", stages_of(verdict)), fmt::arg("findings", sources.summary()),
      fmt::arg("notice", trace_notice(trace)),
      fmt::arg("output", verdict.output.empty() ? ""
                                                : "<h3>What the program printed</h3>" +
                                                      as_block(split_lines(verdict.output))),
      fmt::arg("sources", sources.html()), fmt::arg("data", data_of(trace)),
      fmt::arg("script", kPageScript));
}

}  // namespace clinic::report
