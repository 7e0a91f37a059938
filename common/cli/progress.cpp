#include "cli/progress.hpp"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <utility>

#include "cli/output.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/verdict_cache.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr const char* kVersionLine = "kernel-clinic progress 1";

// Line ends and a byte order mark do not count as content.
std::string pass_line(const grader::Lesson& lesson) {
  const std::string content = report::plain_lines(source_or_nothing(lesson.student_file));
  return fmt::format("{} {}", lesson.name, grader::digest(content));
}

std::string hint_line(const grader::Lesson& lesson, std::size_t number) {
  return fmt::format("hint {} {}", lesson.name, number);
}

}  // namespace

Progress::Progress(std::filesystem::path file) : file_(std::move(file)) {
  for (std::string& line : report::split_lines(report::read_file(file_).value_or(""))) {
    grader::refuse_later_release(file_, line, kVersionLine);
    lines_.insert(std::move(line));
  }
}

Progress Progress::of_course() { return Progress(grader::writable_course() / ".clinic/progress"); }

bool Progress::is_solved(const grader::Lesson& lesson) const {
  return lines_.contains(pass_line(lesson));
}

const grader::Lesson* Progress::first_unsolved(const std::vector<grader::Lesson>& lessons) const {
  for (const grader::Lesson& lesson : lessons) {
    if (!is_solved(lesson)) return &lesson;
  }
  return nullptr;
}

report::Verdict Progress::attempt(const grader::Lesson& lesson, const grader::GradeOptions& options,
                                  bool afresh) {
  if (!std::filesystem::exists(lesson.student_file)) {
    throw std::runtime_error(fmt::format("{} is missing\n{} reset {} brings back the starter",
                                         lesson.student_file.string(), grader::command_name(),
                                         lesson.number()));
  }
  const std::string line = pass_line(lesson);
  report::Verdict verdict = grader::recall_or_grade(lesson, lesson.student_file, options, afresh);
  const bool counts = verdict.passed() && options.backend != grader::Backend::gpu &&
                      options.size.value_or(lesson.size) == lesson.size &&
                      line == pass_line(lesson);  // Not edited while it was being graded.
  if (counts) add(line);
  return verdict;
}

std::size_t Progress::hints_seen(const grader::Lesson& lesson) const {
  std::size_t seen = 0;
  while (lines_.contains(hint_line(lesson, seen + 1))) ++seen;
  return seen;
}

void Progress::see_next_hint(const grader::Lesson& lesson) {
  add(hint_line(lesson, hints_seen(lesson) + 1));
}

void Progress::add(const std::string& line) {
  if (!lines_.insert(line).second) return;
  std::error_code no_folder;
  std::filesystem::create_directories(file_.parent_path(), no_folder);
  const std::string stored = report::read_file(file_).value_or("");
  std::string addition = stored.empty() || stored.ends_with('\n') ? "" : "\n";
  if (lines_.insert(kVersionLine).second) addition += fmt::format("{}\n", kVersionLine);
  if (std::ofstream(file_, std::ios::app) << addition + line + '\n' << std::flush) return;
  const std::error_code why =
      no_folder ? no_folder : std::error_code(errno, std::generic_category());
  print_error(fmt::format("your progress is not saved: {}: {}", file_.string(), why.message()));
}

std::string source_or_nothing(const std::filesystem::path& file) {
  std::error_code missing;
  if (std::filesystem::file_size(file, missing) > grader::kMostSourceBytes) return "";
  return report::read_file(file).value_or("");
}

grader::Lesson named_or_current(const std::optional<std::string>& name) {
  const auto lessons = grader::load_lessons(grader::writable_course());
  if (name) return grader::lesson_named(lessons, *name);
  const grader::Lesson* unsolved = Progress::of_course().first_unsolved(lessons);
  return unsolved != nullptr ? *unsolved : lessons.back();
}

}  // namespace clinic::cli
