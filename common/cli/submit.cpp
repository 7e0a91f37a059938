#include "cli/submit.hpp"

#include <fmt/format.h>

#include <set>
#include <stdexcept>

#include "cli/command.hpp"
#include "cli/progress.hpp"
#include "grader/classroom/archive.hpp"
#include "grader/classroom/submissions/names.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

// Marks a zip as this command's own. Later releases must recognize it.
constexpr const char* kSubmissionMark = "kernel-clinic-submission.txt";

bool is_earlier_submission(const std::filesystem::path& file) {
  if (!is_regular_file(symlink_status(file))) return false;
  bool marked = false;
  bool added_to = false;
  try {
    classroom::read_archive(file, [&](const classroom::ArchiveEntry& entry) {
      const bool is_mark = entry.path == kSubmissionMark;
      marked |= is_mark;
      added_to |=
          !is_mark && !(entry.path.starts_with("lessons/") && entry.path.ends_with("/kernel.cu"));
    });
  } catch (const std::runtime_error&) {
    return false;
  }
  return marked && !added_to;
}

// Such as a header, without which the lesson's file may not compile.
std::string code_left_out(const grader::Lesson& lesson) {
  using classroom::intake::Form;
  std::set<std::string> names;
  for (const auto& file : std::filesystem::directory_iterator(lesson.student_file.parent_path())) {
    const std::string name = file.path().filename();
    const Form form = classroom::intake::file_name(name).form;
    if ((form == Form::source || form == Form::other_code) && name != "kernel.cu" &&
        !name.starts_with("kernel.saved-") && !name.starts_with('.')) {
      names.insert(name);
    }
  }
  std::string lines;
  for (const std::string& name : names) {
    lines += fmt::format("    {} is left out: only kernel.cu is graded\n", report::printable(name));
  }
  return lines;
}

}  // namespace

int submit(const SubmitOptions& options) {
  const auto lessons = grader::load_lessons(grader::writable_course());
  std::set<std::string> named;
  for (const std::string& name : options.lessons) {
    named.insert(grader::lesson_named(lessons, name).name);
  }
  const std::filesystem::path out = options.out;
  if (out.extension() != ".zip") {
    throw std::invalid_argument("--out needs a file's name that ends in .zip");
  }
  if (exists(symlink_status(out)) && !is_earlier_submission(out)) {
    throw std::runtime_error(fmt::format(
        "{} exists, and is not as `clinic submit` made it\nchoose another name with --out",
        options.out));
  }

  const auto terminal = report::Terminal::for_standard_output();
  const Progress progress = Progress::of_course();
  std::vector<classroom::ZipEntry> entries;
  std::string listing;
  std::size_t solved = 0;
  for (const grader::Lesson& lesson : lessons) {
    if (!named.empty() && !named.contains(lesson.name)) continue;
    auto text = report::read_file(lesson.student_file);
    if (!text && !named.empty()) {
      throw std::runtime_error(fmt::format("cannot read {}", lesson.student_file.string()));
    }
    std::string state = "not solved";
    if (!text) {
      state = terminal.paint(report::Terminal::kYellow, "left out: its kernel.cu cannot be read");
    } else if (progress.is_solved(lesson)) {
      state = terminal.paint(report::Terminal::kGreen, "solved");
      ++solved;
    }
    listing += fmt::format("  {:<24} {}\n{}", report::printable(lesson.name), state,
                           code_left_out(lesson));
    if (text) entries.push_back({"lessons/" + lesson.name + "/kernel.cu", std::move(*text)});
  }
  const std::size_t packed = entries.size();
  if (packed == 0) throw std::runtime_error("no lesson has a kernel.cu to pack");
  entries.push_back({kSubmissionMark, "Made by `clinic submit`. Hand in this zip as it is.\n"});
  classroom::write_zip(out, entries);

  fmt::print("{}\n{} holds {}, {} solved. Upload it as it is.\n", listing,
             report::printable(options.out), report::quantity(packed, "lesson", "lessons"), solved);
  if (solved < packed) {
    fmt::print("A file counts as solved here once {} check has passed it.\n",
               grader::command_name());
  }
  return kPassed;
}

}  // namespace clinic::cli
