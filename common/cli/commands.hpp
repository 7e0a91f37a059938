// Declaring the commands and their options. Each command does its work in its own file.
#pragma once

#include <CLI/CLI.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace clinic::cli {

class Commands {
 public:
  explicit Commands(CLI::App& app) : app_(&app) {}

  // Those that follow are listed under this heading.
  void begin_group(std::string heading) { group_ = std::move(heading); }

  // Returns the command, and the options that `work` will get once the parser has filled them in.
  template <class Options, class Work>
  std::pair<CLI::App*, Options&> add(const char* name, const char* summary, Work work) {
    auto options = std::make_shared<Options>();
    return {add(name, summary, [options, work] { return work(*options); }), *options};
  }

  CLI::App* add(const char* name, const char* summary, std::function<int()> work) {
    CLI::App* command = app_->add_subcommand(name, summary)->group(group_);
    all_.emplace_back(command, std::move(work));
    return command;
  }

  // The work of the command that was parsed; `otherwise` if there was none.
  [[nodiscard]] std::function<int()> chosen(std::function<int()> otherwise) const {
    for (const auto& [command, work] : all_) {
      if (command->parsed()) return work;
    }
    return otherwise;
  }

 private:
  CLI::App* app_;
  std::string group_;
  std::vector<std::pair<const CLI::App*, std::function<int()>>> all_;
};

// `program_arguments` are those after `run ... --`.
void add_student_commands(Commands& commands, const std::vector<std::string>& program_arguments);
void add_instructor_commands(Commands& commands);
void add_author_commands(Commands& commands);

}  // namespace clinic::cli
