#include "cli/grade_meter.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <cstdio>

#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr std::size_t kMeterCells = 24;
constexpr const char* kWipeMeter = "\r\x1b[K";

}  // namespace

GradeMeter::GradeMeter(std::size_t files, std::string_view how)
    : files_(files), on_screen_(report::is_screen(STDERR_FILENO)) {
  fmt::print(stderr, "Grading {}, {}.\n", report::quantity(files, "file", "files"), how);
  if (files > 0) (*this)(0, {});
}

GradeMeter::~GradeMeter() {
  if (on_screen_) std::fputs(kWipeMeter, stderr);
}

void GradeMeter::operator()(std::size_t done, const classroom::Failures& failures) {
  std::string text = fmt::format("{} of {}", done, files_);
  if (!failures.empty()) text += fmt::format(", {} not graded", failures.size());
  if (done > 0 && done < files_) {
    const auto left = (std::chrono::steady_clock::now() - started_) / done * (files_ - done);
    text +=
        fmt::format(", about {} min left", std::chrono::ceil<std::chrono::minutes>(left).count());
  }
  if (on_screen_) {
    const std::string bar(kMeterCells * done / files_, '#');
    text = fmt::format("{}[{:.<{}}] {}", kWipeMeter, bar, kMeterCells, text);
  } else if (const std::size_t tenths = 10 * done / files_; tenths > tenths_shown_) {
    tenths_shown_ = tenths;
    text = fmt::format("  {}\n", text);
  } else {
    return;
  }
  std::fputs(text.c_str(), stderr);
}

}  // namespace clinic::cli
