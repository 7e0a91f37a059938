// The processor time of each student command, through ./clinic and installed, at the usual size and
// at ten times it. The course is all solved but for its first lesson, whose file is right.
#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cost.hpp"
#include "grader/course_copy.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/probe.hpp"
#include "report/text.hpp"

namespace {

using namespace clinic;
using namespace clinic::grader;
using benchmarks::Cost;
using Words = std::vector<std::string>;
namespace fs = std::filesystem;

constexpr int kUsualCacheEntries = 150;
constexpr int kUsualPassesPerLesson = 5;

// `scale` times the lessons, the progress, the cache, the first lesson's source and its problem.
class ScaledCourse {
 public:
  explicit ScaledCourse(int scale) {
    const auto lessons = load_lessons(installation().source);
    for (const auto& [path, file] : workspace_copy(lessons)) {
      replace_file(folder() / path, file.content);
    }
    for (int copy = 1; copy < scale; ++copy) {
      for (const Lesson& lesson : lessons) {
        for (const char* part : {"lessons", "solutions"}) {
          fs::copy(folder() / part / lesson.name,
                   folder() / part / (std::to_string(copy) + lesson.name));
        }
      }
    }
    const auto all = load_lessons(folder());
    for (const Lesson& lesson : std::span(all).subspan(1)) {
      const std::string pass = digest(report::read_file(lesson.student_file).value());
      for (int i = 0; i < kUsualPassesPerLesson; ++i) {
        progress_ += fmt::format("{} {}\n", lesson.name, i == 0 ? pass : digest(pass + char(i)));
      }
    }
    for (int i = 0; i < scale * kUsualCacheEntries; ++i) {
      replace_file(folder() / ".clinic/cache" / digest(std::to_string(i)), "");
    }

    file_ = all.front().student_file;
    const std::string solution = report::read_file(all.front().solution_file).value();
    source_ = solution;
    for (int copy = 1; copy < scale; ++copy) {
      source_ += fmt::format("namespace copy{} {{\n{}}}\n", copy, solution);
    }
    problems::Shape size = all.front().size;
    const std::string usual = "size: " + problems::to_string(size);
    size.front() *= scale;
    std::string manifest = report::read_file(file_.parent_path() / "lesson.yaml").value();
    manifest.replace(manifest.find(usual), usual.size(), "size: " + problems::to_string(size));
    write_file(file_.parent_path() / "lesson.yaml", manifest);
  }

  [[nodiscard]] const fs::path& folder() const { return scratch_.path(); }

  // Undoes what a command has done.
  void prepare(bool edit) {
    if (edit) source_ += "// An edit.\n";
    write_file(folder() / ".clinic/progress", progress_);
    for (const auto& [file, rest] : {std::pair{file_, ""}, {folder() / "my.cu", kProbeProgram}}) {
      write_file(file, source_ + rest);
      // The cache keeps nothing that was made from a file in the instant of its saving.
      fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::seconds(1));
    }
  }

 private:
  ScratchFolder scratch_;
  fs::path file_;
  std::string source_;
  std::string progress_;
};

void time_command(benchmark::State& state, ScaledCourse* course, const Words& words, bool edit) {
  const Command command{.arguments = words,
                        .folder = course->folder(),
                        .environment = {{"CLINIC_COURSE", course->folder()}}};
  try {
    if (!edit) {
      course->prepare(false);
      Cost().add_run(command, 0);
    }
    while (state.KeepRunning()) {
      course->prepare(edit);
      Cost cost;
      cost.add_run(command, 0);
      state.SetIterationTime(cost.processor);
    }
  } catch (const std::exception& error) {
    state.SkipWithError(error.what());
  }
}

void add(const std::string& where, ScaledCourse& course, const fs::path& program, Words words,
         bool edit) {
  const std::string name =
      fmt::format("{}/{}/clinic {}", where, edit ? "edited" : "unchanged", fmt::join(words, " "));
  words.insert(words.begin(), program);
  benchmark::RegisterBenchmark(name.c_str(), time_command, &course, words, edit)
      ->Iterations(3)
      ->UseManualTime()
      ->Unit(benchmark::kMillisecond);
}

}  // namespace

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  const ScratchFolder prefix;
  Cost().add_run({{installation().command, "--version"}}, 0);  // It may have to build.
  Cost().add_run({{"cmake", "--install", installation().build, "--prefix", prefix.path()}}, 0);
  ScaledCourse usual(1);
  ScaledCourse large(10);
  for (const auto& [way, program] : {std::pair{"launcher", installation().command},
                                     {"installed", prefix.path() / "bin/clinic"}}) {
    for (const auto& [scale, course] : {std::pair{"1x", &usual}, {"10x", &large}}) {
      const std::string where = fmt::format("{}/{}", way, scale);
      for (const Words& words :
           {Words{}, Words{"check", "1"}, Words{"check", "1", "--html", "a.html"}, Words{"watch"},
            Words{"run", "my.cu"}}) {
        for (const bool edit : {true, false}) add(where, *course, program, words, edit);
      }
      for (const Words& words :
           {Words{"list"}, Words{"hint"}, Words{"solution", "--yes"}, Words{"reset", "1"},
            Words{"explain", "leak"}, Words{"doctor"}, Words{"--help"}}) {
        add(where, *course, program, words, false);
      }
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}
