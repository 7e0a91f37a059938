// The options of the commands with which the course is written and tested.
#include "cli/commands.hpp"
#include "cli/starters.hpp"
#include "cli/test.hpp"

namespace clinic::cli {
namespace {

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
  add_starters(commands);
  add_test(commands);
}

}  // namespace clinic::cli
