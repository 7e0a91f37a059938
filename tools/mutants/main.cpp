// Tests the grader: it must reject every mutant of a solution that is not known to be equivalent.
#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cstdlib>
#include <map>
#include <random>

#include "grader/files.hpp"
#include "grader/grade.hpp"
#include "grader/installation.hpp"
#include "grader/process.hpp"
#include "grader/stages.hpp"
#include "program.hpp"
#include "report/text.hpp"

namespace clinic::mutants {
namespace {

// The later lessons are tuned kernels, too slow on the simulator to grade hundreds of times.
constexpr const char* kLastLesson = "26";

struct Tally {
  std::map<report::Stage, int> rejected;
  int equivalent = 0;
  int faults = 0;
};

// Each mutant's name, with the reason why it changes nothing.
std::map<std::string, std::string> known_equivalents(const grader::Lesson& lesson) {
  const auto text = report::read_file(lesson.solution_file.parent_path() / "equivalent.yaml");
  return YAML::Load(text.value_or("{}")).as<std::map<std::string, std::string>>();
}

void sweep(const grader::Lesson& lesson, std::size_t sample, Tally& tally) {
  const std::string solution = report::read_file(lesson.solution_file).value();
  std::vector<Mutant> mutants = mutants_of(solution);
  auto unused = known_equivalents(lesson);
  const auto equivalents = unused;
  for (const Mutant& mutant : mutants) unused.erase(mutant.name);
  const auto fault = [&](int line, const std::string& name, const char* what) {
    fmt::print("solutions/{}/kernel.cu:{}: {}: {}\n", lesson.name, line, what, name);
    ++tally.faults;
  };
  for (const auto& [name, reason] : unused) fault(1, name, "listed, but there is no such mutant");

  std::mt19937 random(problems::kDefaultSeed);
  while (mutants.size() > sample) mutants.erase(mutants.begin() + random() % mutants.size());
  // Unless the solution passes in the same program, a rejection proves nothing.
  mutants.insert(mutants.begin(), {"the solution itself", 1, solution});

  const grader::ScratchFolder scratch;
  const grader::Runner runner{.program = build_together(lesson, mutants, scratch.path()),
                              .host_seconds = grader::GradeOptions{}.host_seconds};
  const std::vector<grader::Trial> trials = grader::plan_lesson(lesson, {});
  for (std::size_t i = 0; i < mutants.size(); ++i) {
    const Mutant& mutant = mutants[i];
    setenv(kMutantVariable, std::to_string(i).c_str(), 1);
    report::Verdict verdict = grader::blank_verdict();
    grader::simulate(verdict, lesson, runner, trials);
    const bool should_pass = i == 0 || equivalents.contains(mutant.name);
    if (!verdict.judged) {
      fault(mutant.line, mutant.name, "not judged");
    } else if (verdict.passed() != should_pass) {
      fault(mutant.line, mutant.name, should_pass ? "rejected, but should pass" : "survived");
    } else if (!should_pass) {
      ++tally.rejected[*verdict.failed_stage()];
    } else if (i != 0) {
      ++tally.equivalent;
    }
  }
  fmt::print("{}: {} mutants\n", lesson.name, mutants.size() - 1);
  std::fflush(stdout);
}

int run(const std::vector<std::string>& wanted, std::size_t sample) {
  const auto lessons = grader::load_lessons(grader::installation().course);
  Tally tally;
  for (const std::string& name : wanted) sweep(grader::lesson_named(lessons, name), sample, tally);
  for (const grader::Lesson& lesson : lessons) {
    if (wanted.empty() && lesson.number() <= kLastLesson) sweep(lesson, sample, tally);
  }
  for (const auto& [stage, count] : tally.rejected) {
    fmt::print("{:5} rejected at `{}`\n", count, report::name(stage));
  }
  fmt::print("{:5} equivalent\n{:5} to look into\n", tally.equivalent, tally.faults);
  return tally.faults == 0 && !tally.rejected.empty() ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace
}  // namespace clinic::mutants

int main(int argc, char** argv) try {
  CLI::App app("Plants small faults in the solutions, and checks that the grader rejects them.");
  std::vector<std::string> lessons;
  std::size_t sample = SIZE_MAX;
  app.add_option("lessons", lessons, "By default, 01 to 26");
  app.add_option("--sample", sample, "Only this many of each lesson's, the same ones every time");
  CLI11_PARSE(app, argc, argv);
  clinic::grader::cancel_on_interrupt();
  return clinic::mutants::run(lessons, sample);
} catch (const std::exception& error) {
  fmt::print(stderr, "mutants: {}\n", error.what());
  return 2;
}
