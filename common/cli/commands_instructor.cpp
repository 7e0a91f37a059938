// The options of the commands that instructors use.
#include <charconv>

#include "cli/commands.hpp"
#include "cli/grade.hpp"
#include "cli/gradescope.hpp"

namespace clinic::cli {
namespace {

constexpr int kMostWorkers = 10'000;

// The parser would read 010 as eight, and wrap -1 around.
std::string in_decimal(const std::string& text) {
  std::uint64_t number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc() || stop != end) {
    throw CLI::ValidationError("`" + text + "` is not a whole number from 0 to 2^64 - 1");
  }
  return std::to_string(number);
}

template <typename Options>
void add_marking_options(CLI::App& command, Options& options, const std::string& home_of_seed) {
  command
      .add_option("--lessons", options.lessons, "Such as 01-12,14; else the marks file's, or all")
      ->type_name("LIST");
  command.add_option("--marks", options.marks, "Lessons, weights and credit, in YAML")
      ->type_name("FILE");
  command
      .add_option("--seed", options.seed,
                  "For the inputs; else random, and kept in " + home_of_seed)
      ->type_name("N")
      ->transform(in_decimal);
}

void add_grade(Commands& commands) {
  auto [command, options] =
      commands.add<ClassOptions>("grade", "Grade a class's folder or zip", grade_class);
  command->add_option("input", options.input, "A folder per student, or a Canvas or Moodle zip")
      ->required();
  command->add_option("--out", options.out, "The results' folder; a rerun resumes there")
      ->type_name("DIR")
      ->required();
  add_marking_options(*command, options, "DIR");
  command->add_option("--worksheet", options.worksheet, "Moodle's grading worksheet, to fill in")
      ->type_name("CSV");
  const auto workers = CLI::Range(1, kMostWorkers).description("");
  command->add_option("--jobs", options.jobs, "Files at a time; else one for each core")
      ->type_name("N")
      ->check(workers);
  CLI::Option* slurm =
      command->add_option("--slurm", options.slurm_tasks, "Grade in a Slurm job array of N tasks")
          ->type_name("N")
          ->check(workers);
  command
      ->add_option("--sbatch", options.sbatch_options, "As in --sbatch=--time=60; may be repeated")
      ->type_name("OPTION")
      ->allow_extra_args(false)
      ->needs(slurm);
  command->footer(
      "Exit status: 0 all is graded, 2 wrong usage or set-up, 3 something is not\n"
      "graded. The guide is docs/instructors.md.");
}

void add_grade_share(Commands& commands) {
  auto [command, options] =
      commands.add<ShareOptions>(kShareCommand, "One task of grade --slurm", grade_share);
  command->group("");  // Not listed.
  command->add_option("input", options.input)->required();
  command->add_option("state", options.state)->required();
  command->add_option("seed", options.seed)->required();
  command->add_option("share", options.share)->required();
}

void add_gradescope(Commands& commands) {
  auto [command, options] =
      commands.add<GradescopeOptions>("gradescope", "Build a Gradescope autograder", gradescope);
  command->add_option("--out", options.out, "The zip to upload")->type_name("ZIP")->required();
  add_marking_options(*command, options, "ZIP");
  command->add_option("--minutes", options.minutes, "The time-out set on Gradescope; else 10")
      ->type_name("N")
      ->transform(in_decimal)
      ->check(CLI::Range(1, 40).description(""));
  command
      ->add_option("--visibility", options.visibility,
                   "visible, after_due_date, after_published or hidden")
      ->type_name("WHEN")
      ->check(CLI::IsMember({"visible", "after_due_date", "after_published", "hidden"})
                  .description(""));
  command->footer("The guide is docs/gradescope.md.");
}

void add_autograder(Commands& commands) {
  auto [command, options] =
      commands.add<AutograderOptions>("autograder", "What Gradescope runs", autograder);
  command->group("");  // Not listed.
  command->add_option("folder", options.folder)->required();
  command->add_flag("--trial", options.trial, "Grade the starters, to test the set-up");
}

}  // namespace

void add_instructor_commands(Commands& commands) {
  commands.begin_group("For instructors");
  add_grade(commands);
  add_grade_share(commands);
  add_gradescope(commands);
  add_autograder(commands);
}

}  // namespace clinic::cli
