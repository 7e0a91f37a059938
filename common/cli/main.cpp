// The command line: parsing it, running the command, and reporting what that throws.
#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <filesystem>

#include "cli/command.hpp"
#include "cli/commands.hpp"
#include "cli/output.hpp"
#include "cli/resume.hpp"
#include "grader/installation.hpp"
#include "grader/interrupts.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr const char* kDescription =
    "Kernel Clinic: learn CUDA by repairing broken kernels. No GPU is needed.\n"
    "With no command, it shows your progress and the current lesson's report.\n";

constexpr const char* kExamples = R"(Examples:
  {0}                         carry on where you left off
  {0} watch                   the same, regrading each time that you save
  {0} check 3                 grade your lessons/03_*/kernel.cu
  {0} check 12 --size 3x5     the same, on a case small enough to trace
  {0} check 3 --solution      see what a pass looks like
  {0} run my.cu -- 100 100    diagnose a program of your own

Exit status: 0 passed, 1 a fault in the code under test, 2 wrong usage or
set-up, 3 could not be judged.)";

// The parser would only say that it did not expect the word.
void require_known_command(CLI::App& app, const std::string& word) {
  std::vector<std::string> names;
  for (const CLI::App* command : app.get_subcommands({})) names.push_back(command->get_name());
  if (word.starts_with('-') || std::ranges::count(names, word) > 0) return;
  const std::string advice = word.find_first_of("0123456789") == 0
                                 ? fmt::format("did you mean check {}?", word)
                                 : report::did_you_mean(word, names)
                                       .value_or(grader::command_name() + " --help lists them");
  throw std::invalid_argument(fmt::format("there is no command `{}`; {}", word, advice));
}

// Our own arguments, last first as the parser wants them. What follows `run ... --` is not ours.
std::vector<std::string> own_arguments(std::vector<std::string> all,
                                       std::vector<std::string>& program_arguments) {
  if (!all.empty() && all.front() == "help") {
    all.erase(all.begin());
    all.emplace_back("--help");
  }
  if (!all.empty() && all.front() == "run") {
    const auto divider = std::ranges::find(all, "--");
    if (divider != all.end()) program_arguments.assign(divider + 1, all.end());
    all.erase(divider, all.end());
    for (std::string& argument : all) {
      if (argument.starts_with("-std")) argument.insert(0, "-");  // As nvcc spells it.
    }
  }
  return {all.rbegin(), all.rend()};
}

int dispatch(int argc, char** argv) {
  CLI::App app(kDescription, "clinic");
  app.set_version_flag("--version", "Kernel Clinic " CLINIC_VERSION, "Print the version and exit");
  app.require_subcommand(0, 1);

  app.get_formatter()->column_width(28);

  std::vector<std::string> program_arguments;
  std::vector<std::string> arguments = own_arguments({argv + 1, argv + argc}, program_arguments);
  Commands commands(app);
  add_student_commands(commands, program_arguments);
  add_instructor_commands(commands);
  add_author_commands(commands);
  app.footer(fmt::format(kExamples, grader::command_name()));

  if (!arguments.empty()) require_known_command(app, arguments.back());
  try {
    app.parse(arguments);
  } catch (const CLI::ParseError& error) {
    if (error.get_exit_code() == 0) return app.exit(error);
    throw std::invalid_argument(
        fmt::format("{}\nSee {} --help.", error.what(), grader::command_name()));
  }
  grader::cancel_on_interrupt();
  return commands.chosen(resume)();
}

// Returns the exit status.
int run_and_report(int argc, char** argv) {
  std::string message;
  try {
    const int status = dispatch(argc, argv);
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return status;
    message = "cannot write the output; the disk may be full";
  } catch (const std::filesystem::filesystem_error& error) {
    message = error.path1().empty()
                  ? error.what()
                  : fmt::format("{}: {}",
                                (error.path2().empty() ? error.path1() : error.path2()).string(),
                                error.code().message());
  } catch (const std::exception& error) {
    message = error.what();
  }
  const int signal = grader::interrupting_signal();
  if (signal != SIGPIPE) print_error(signal != 0 ? "interrupted" : message);
  return signal != 0 ? 128 + signal : kUsage;
}

}  // namespace
}  // namespace clinic::cli

int main(int argc, char** argv) { return clinic::cli::run_and_report(argc, argv); }
