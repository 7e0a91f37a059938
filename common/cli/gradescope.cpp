#include "cli/gradescope.hpp"

#include <fmt/format.h>

#include <numeric>
#include <stdexcept>

#include "cli/command.hpp"
#include "grader/classroom/gradescope/run.hpp"
#include "grader/classroom/marking/results.hpp"
#include "grader/classroom/reports/wording.hpp"
#include "grader/installation.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

// Gradescope's own time-out discards every result, so the autograder stops this much earlier.
constexpr std::chrono::seconds kGradescopeMargin{30};

// An earlier autograder's seed is kept, so that a regrade gives the same marks.
std::uint64_t seed_for_zip(const GradescopeOptions& options) {
  if (!std::filesystem::exists(options.out)) return options.seed.value_or(classroom::random_seed());
  const auto earlier = classroom::autograder_seed(options.out);
  if (!earlier) {
    throw std::invalid_argument(fmt::format(
        "{} exists and is not an autograder's zip; give --out another name", options.out));
  }
  return options.seed.value_or(*earlier);
}

void warn_about_zip(const std::string& text) {
  const auto terminal = report::Terminal::for_standard_error();
  fmt::print(stderr, "{}", terminal.paragraph(report::Terminal::kYellow, "warning", text));
}

}  // namespace

int gradescope(const GradescopeOptions& options) {
  const auto course = grader::load_lessons(grader::installation().course);
  const classroom::Scheme scheme = classroom::load_scheme(course, options.marks, options.lessons);
  const classroom::AutograderSettings settings{
      .seed = seed_for_zip(options),
      .lessons = options.lessons,
      .time = std::chrono::minutes(options.minutes) - kGradescopeMargin,
      .visibility = options.visibility};
  classroom::write_autograder(options.out, settings, course, options.marks);

  const std::string lessons = report::quantity(scheme.lessons.size(), "lesson", "lessons");
  fmt::print(
      "Wrote {}: {}, with the seed {}. Keep it from students.\n"
      "On Gradescope, upload it under Configure Autograder, and give the assignment\n"
      "{} autograder points and a time-out of at least {}.\n",
      report::printable(options.out), lessons, settings.seed,
      classroom::decimal(std::reduce(scheme.weights.begin(), scheme.weights.end())),
      report::quantity(options.minutes, "minute", "minutes"));
  const auto needed = std::chrono::ceil<std::chrono::minutes>(
      std::ssize(scheme.lessons) * classroom::kTimeForLesson + kGradescopeMargin);
  if (needed.count() > options.minutes) {
    warn_about_zip(fmt::format(
        "{} may need {} minutes on half a CPU, and what does not fit is not graded. Choose fewer, "
        "or raise both Gradescope's time-out and --minutes.",
        lessons, needed.count()));
  }
  if (!scheme.by_hand.empty()) {
    warn_about_zip("the autograder does not apply `by_hand`; adjust those scores on Gradescope.");
  }
  return kPassed;
}

int autograder(const AutograderOptions& options) {
  const std::filesystem::path folder = options.folder;
  const classroom::Autograder loaded = classroom::load_autograder(folder / "source");
  // The seed, the results and the student's name are in there.
  std::filesystem::permissions(folder, std::filesystem::perms::owner_all);
  // The limits are those of `clinic grade`, so that the marks are too. Where the container has less
  // memory, the kernel ends the student's process, and that file is not graded.
  const grader::Sandbox sandbox(
      {.confinement = grader::Confinement::platform_container, .hidden = {folder}});
  if (options.trial) {
    classroom::grade_trial_submission(loaded, sandbox);
    fmt::print("The trial grading worked.\n");
  } else {
    classroom::grade_submission(loaded, sandbox, folder / "submission",
                                folder / "results/results.json");
  }
  return kPassed;
}

}  // namespace clinic::cli
