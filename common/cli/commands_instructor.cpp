// The options of the commands that instructors use.
#include "cli/commands.hpp"

namespace clinic::cli {

void add_instructor_commands(Commands& commands) { commands.begin_group("For instructors"); }

}  // namespace clinic::cli
