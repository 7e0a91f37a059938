// The options of the commands that students use.
#include "cli/bench.hpp"
#include "cli/check.hpp"
#include "cli/commands.hpp"
#include "cli/copies.hpp"
#include "cli/doctor.hpp"
#include "cli/explain.hpp"
#include "cli/hint.hpp"
#include "cli/list.hpp"
#include "cli/progress.hpp"
#include "cli/reset.hpp"
#include "cli/run.hpp"
#include "cli/solution.hpp"
#include "cli/submit.hpp"
#include "cli/watch.hpp"

namespace clinic::cli {
namespace {

using Name = std::optional<std::string>;

// Bound directly, a newer parser would take an empty word for none at all.
CLI::Option* add_name(CLI::App& command, const char* what, Name& name, const char* help) {
  return command.add_option_function<std::string>(
      what, [&name](const std::string& word) { name = word; }, help);
}

void add_lesson_argument(CLI::App& command, Name& lesson) {
  add_name(command, "lesson", lesson, "3, 03 or sizeof_pointer; else the current one");
}

void add_watch(Commands& commands) {
  auto [command, lesson] =
      commands.add<Name>("watch", "Grade a lesson each time that you save it", watch);
  add_lesson_argument(*command, lesson);
  command->footer(
      "Keys: h hint, n next unsolved lesson, l list, r rerun, q quit. Without a\n"
      "terminal, and with no lesson named, it moves on by itself after each pass.");
}

void add_hint(Commands& commands) {
  auto [command, lesson] =
      commands.add<Name>("hint", "Show a lesson's next hint",
                         [](const Name& name) { return hint(named_or_current(name)); });
  add_lesson_argument(*command, lesson);
  command->footer("Each gives more away than the one before. After the last, it shows them all.");
}

void add_solution(Commands& commands) {
  struct Options {
    Name lesson;
    bool confirmed = false;
  };
  auto [command, options] = commands.add<Options>(
      "solution", "Show how the solution differs from your file", [](const Options& given) {
        return solution(named_or_current(given.lesson), given.confirmed);
      });
  add_lesson_argument(*command, options.lesson);
  command->add_flag("-y,--yes", options.confirmed, "Do not ask");
  command->footer("It changes nothing. If the lesson is unsolved, it asks first.");
}

void add_reset(Commands& commands) {
  auto [command, lesson] =
      commands.add<Name>("reset", "Start a lesson again, keeping a copy of your file",
                         [](const Name& name) { return reset(named_or_current(name)); });
  add_name(*command, "lesson", lesson, "3, 03 or sizeof_pointer")->required();
  command->footer("The copy is kernel.saved-N.cu, in the lesson's folder. None is overwritten.");
}

void add_explain(Commands& commands) {
  auto [command, kind] = commands.add<Name>("explain", "Say what a kind of finding means", explain);
  add_name(*command, "kind", kind, "Such as shared-race; else they are listed");
}

void add_check(Commands& commands) {
  auto [command, options] =
      commands.add<CheckOptions>("check", "Grade one lesson, stage by stage", check);
  add_lesson_argument(*command, options.lesson);
  CLI::Option* solution =
      command->add_flag("--solution", options.solution, "Grade the lesson's solution");
  command->add_option("--file", options.file, "Grade this file as that lesson")
      ->type_name("FILE")
      ->excludes(solution);
  command->add_option("--backend", options.backend, "auto: the simulator, then a GPU if present")
      ->option_text("auto|sim|gpu")
      ->check(CLI::IsMember({"auto", "sim", "gpu"}));
  command->add_option("--size", options.size, "The problem's size, such as 64x48")
      ->type_name("AxB");
  command->add_option("--json", options.json, "Also write the verdict as JSON (-: print only it)")
      ->type_name("FILE");
  command->add_option("--html", options.html, "Also write a page that shows who touched which cell")
      ->type_name("FILE");
}

void add_submit(Commands& commands) {
  auto [command, options] =
      commands.add<SubmitOptions>("submit", "Pack your work into one zip, to hand in", submit);
  command->add_option("lessons", options.lessons, "Such as 1 2 3, or 1,2,3; else all of them")
      ->delimiter(',');
  command->add_option("--out", options.out, "The zip; submission.zip by default")
      ->type_name("FILE");
  command->footer("It sends nothing, and replaces no file but a zip that it made earlier.");
}

void add_bench(Commands& commands) {
  auto [command, options] =
      commands.add<BenchOptions>("bench", "Time the speed lessons on a GPU, beside cuBLAS", bench);
  add_name(*command, "lesson", options.lesson, "29 or split_rows; else every speed lesson");
  command->add_flag("--solution", options.solution, "Time the solution, not your file");
  command->add_option("--size", options.size, "Only this size, such as 11684x48")->type_name("AxB");
  command->add_option("--json", options.json, "Also write the times as JSON (-: print only it)")
      ->type_name("FILE");
}

void add_run(Commands& commands, const std::vector<std::string>& program_arguments) {
  auto [command, options] =
      commands.add<RunOptions>("run", "Diagnose any CUDA program, on the simulator", run);
  options.arguments = program_arguments;
  command->add_option("files", options.files, "Its .cu, .cpp and .c files")
      ->type_name("FILE")
      ->required();
  command->add_option("-I", options.include_folders, "Look for headers here too")
      ->option_text("DIR")
      ->allow_extra_args(false);
  command->add_option("-D", options.definitions, "Define a macro")
      ->option_text("NAME[=VALUE]")
      ->allow_extra_args(false);
  command->add_option("--std", options.standard, "The language's version; c++17 by default")
      ->option_text("c++17|c++20")
      ->check(CLI::IsMember({"c++17", "c++20"}));
  command->add_flag("--profile", options.profile, "Count memory traffic and divergence by line");
  command->add_option("--budget", options.budget, "Warp instructions that one launch may run")
      ->option_text("N (such as 5e10)");
  command->add_option("--json", options.json, "Also write the report as JSON (-: print only it)")
      ->type_name("FILE");
  command->footer(
      "The program's own arguments go after --. Its input and output pass through,\n"
      "and the findings follow on standard error. See docs/run.md.");
}

void add_init(Commands& commands) {
  auto [command, folder] =
      commands.add<std::string>("init", "Make a workspace, or bring yours up to date", init);
  command->add_option("folder", folder, "New, empty, or your workspace")->required();
  command->footer("A file that you have edited is never touched. See docs/install.md.");
}

}  // namespace

void add_student_commands(Commands& commands, const std::vector<std::string>& program_arguments) {
  commands.begin_group("For students");
  add_watch(commands);
  commands.add("list", "Show the lessons, and which you have solved", list);
  add_hint(commands);
  add_solution(commands);
  add_reset(commands);
  add_check(commands);
  add_submit(commands);
  add_run(commands, program_arguments);
  add_explain(commands);
  add_bench(commands);
  add_init(commands);
  commands.add("doctor", "Try the compiler, the simulator and the GPU", doctor);
}

}  // namespace clinic::cli
