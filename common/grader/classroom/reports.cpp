#include "grader/classroom/reports.hpp"

#include "grader/classroom/grades_json.hpp"
#include "grader/files.hpp"
#include "report/terminal.hpp"

namespace clinic::classroom {

std::string plain_report(const Work& work) {
  return report::Terminal(false, "")
      .quoting_only({{"kernel.cu", work.source}})
      .render(work.verdict);
}

void check_worksheet(const std::filesystem::path& /*worksheet*/) {
  throw std::runtime_error("worksheets cannot be filled in yet");
}

std::vector<std::string> write_reports(const Gradebook& book, const WorkLoader& /*load*/,
                                       const std::optional<std::filesystem::path>& /*worksheet*/,
                                       const std::filesystem::path& folder) {
  grader::replace_file(folder / "grades.json", grades_json(book));
  return {};
}

}  // namespace clinic::classroom
