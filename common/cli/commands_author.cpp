// The options of the commands with which the course is written and tested.
#include "cli/commands.hpp"
#include "cli/copies.hpp"
#include "cli/new_lesson.hpp"
#include "cli/starters.hpp"
#include "cli/test.hpp"

namespace clinic::cli {
namespace {

void add_new(Commands& commands) {
  auto [command, options] =
      commands.add<NewOptions>("new", "Start a lesson, as a copy of one that works", new_lesson);
  command->add_option("name", options.name, "stale_tile, or with its number: 09b_stale_tile")
      ->required();
  CLI::Option* problem =
      command->add_option("--problem", options.problem, "Copy the simplest lesson on this problem")
          ->type_name("NAME");
  command->add_option("--from", options.from, "Copy this lesson")
      ->type_name("LESSON")
      ->excludes(problem);
  command->footer("See docs/authors.md.");
}

void add_export(Commands& commands) {
  auto [command, options] = commands.add<ExportOptions>(
      "export", "Write a copy for students, without solutions", export_course);
  command->add_option("folder", options.folder, "New, empty, or an earlier export")->required();
  command->add_option("--lessons", options.lessons, "Such as 01-12,14; else all")
      ->type_name("LIST");
  command->footer("A file that was edited in an earlier export is never touched.");
}

void add_starters(Commands& commands) {
  auto [command, record] =
      commands.add<bool>("starters", "Check each solution's fix.patch", starters);
  command->add_flag("--record", record, "Take the lessons' files as the starters");
}

void add_test(Commands& commands) {
  auto [command, parsed] =
      commands.add<const CLI::App*>("test", "Run the project's tests; options go to ctest",
                                    [](const CLI::App* given) { return test(given->remaining()); });
  parsed = command->prefix_command();
}

}  // namespace

void add_author_commands(Commands& commands) {
  commands.begin_group("For authors");
  add_new(commands);
  add_starters(commands);
  add_export(commands);
  add_test(commands);
}

}  // namespace clinic::cli
