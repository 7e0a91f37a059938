#include "grader/classroom/reports/report_folder.hpp"

#include <fmt/format.h>

#include <utility>

#include "grader/files.hpp"
#include "report/text.hpp"

namespace clinic::classroom {
namespace {

constexpr std::string_view kReportJournal = ".reports";

}  // namespace

ReportFolder::ReportFolder(std::filesystem::path folder) : folder_(std::move(folder)) {
  create_directories(folder_);
  journal_.open(folder_ / kReportJournal, std::ios::app);
}

void ReportFolder::write(const std::string& name, std::string_view content) {
  const std::string entry = fmt::format("{} {}\n", grader::digest(content), name);
  journal_ << entry << std::flush;  // First, so that an interrupted run's files are known too.
  grader::replace_file(folder_ / name, content);
  entries_ += entry;
  names_.insert(name);
}

std::vector<std::string> ReportFolder::remove_outdated() {
  journal_.close();
  std::set<std::string> kept;
  for (const std::string& entry :
       report::split_lines(report::read_file(folder_ / kReportJournal).value_or(""))) {
    const std::string name = entry.substr(entry.find(' ') + 1);
    if (names_.contains(name) || name.starts_with('/') || name.find("..") != std::string::npos) {
      continue;
    }
    const auto content = report::read_file(folder_ / name);
    if (!content) continue;
    if (entry.starts_with(grader::digest(*content))) {
      std::filesystem::remove(folder_ / name);
      kept.erase(name);
    } else {
      kept.insert(name);
    }
  }
  grader::replace_file(folder_ / kReportJournal, entries_);
  return {kept.begin(), kept.end()};
}

}  // namespace clinic::classroom
