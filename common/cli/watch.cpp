#include "cli/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <future>
#include <set>
#include <thread>
#include <utility>

#include "cli/command.hpp"
#include "cli/hint.hpp"
#include "cli/keyboard.hpp"
#include "cli/list.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "cli/resume.hpp"
#include "grader/files.hpp"
#include "grader/installation.hpp"
#include "grader/interrupts.hpp"
#include "report/terminal.hpp"
#include "report/text.hpp"

namespace clinic::cli {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{50};

// The content of the lesson's file and of the headers beside it. Comparing content, not waiting for
// events, is what works with editors that save by renaming and on folders that WSL2 shares.
std::string snapshot(const grader::Lesson& lesson) {
  std::set<std::filesystem::path> files{lesson.student_file};
  std::error_code unreadable;
  for (const auto& entry :
       std::filesystem::directory_iterator(lesson.student_file.parent_path(), unreadable)) {
    const std::filesystem::path extension = entry.path().extension();
    if (extension == ".cuh" || extension == ".h" || extension == ".hpp") files.insert(entry.path());
  }
  std::string state;
  for (const std::filesystem::path& file : files) {
    // A save of the same text counts too: the compiler may have read it half written.
    state += grader::file_identity(file) + grader::digest(source_or_nothing(file));
  }
  return state;
}

// One grading, in the background. Destroying it cancels it.
class Grading {
 public:
  Grading(const std::string& lesson, bool afresh) {
    std::packaged_task<report::Verdict(std::stop_token)> task(
        [lesson, afresh](std::stop_token stop) {
          // Its manifest is read again, because an update may have changed it.
          return Progress::of_course().attempt(named_or_current(lesson), {.stop = std::move(stop)},
                                               afresh);
        });
    verdict_ = task.get_future();
    worker_ = std::jthread(std::move(task));
  }

  [[nodiscard]] bool is_done() const {
    return verdict_.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  }
  report::Verdict take() { return verdict_.get(); }

 private:
  std::future<report::Verdict> verdict_;
  std::jthread worker_;
};

class Watcher {
 public:
  explicit Watcher(const std::optional<std::string>& name)
      : lesson_(named_or_current(name)), moves_on_(!name && !keyboard_.is_present()) {}

  void run() {
    start_grading();
    for (std::string earlier = graded_; !finished_;) {
      // Nobody could see the verdicts; `main` says so.
      if (std::fflush(stdout) != 0) return;
      for (const char key : keyboard_.wait(kWatchInterval)) guarded([&] { press(key); });
      grader::throw_if_interrupted();
      const std::string state = snapshot(lesson_);
      const bool settled = std::exchange(earlier, state) == state;  // No save is half written.
      if (state != graded_) {
        if (settled) start_grading();
      } else if (grading_ && grading_->is_done()) {
        guarded([&] { show_verdict(); });
      }
    }
  }

 private:
  // An error, such as a missing file, does not end the watch: the next save may cure it.
  template <typename Action>
  void guarded(Action action) {
    try {
      action();
    } catch (const grader::Cancelled&) {
      throw;
    } catch (const std::exception& error) {
      print_error(error.what(), stdout);
      show_keys();
    }
  }

  void press(char key) {
    if (finished_) return;
    if (key == 'q') finished_ = true;
    if (key == 'r') start_grading(true);
    if (key == 'n') move_on();
    if (key == 'h' || key == 'l') {
      fmt::print("\n");
      key == 'h' ? hint(lesson_) : list();
      show_keys();
    }
  }

  void clear_screen() const {
    if (keyboard_.is_present()) fmt::print("\x1b[H\x1b[2J");
  }

  void show_keys() const {
    fmt::print("\n{}\n", terminal_.paint(
                             report::Terminal::kBold,
                             keyboard_.is_present()
                                 ? "Save to regrade.  h: hint  n: next  l: list  r: rerun  q: quit"
                                 : "Waiting for a save. Ctrl-C quits."));
  }

  void start_grading(bool afresh = false) {
    grading_.reset();
    graded_ = snapshot(lesson_);
    fmt::print("\nGrading {} ...\n", terminal_.shorten(lesson_.student_file));
    grading_.emplace(lesson_.name, afresh);
  }

  void show_verdict() {
    clear_screen();
    report::Verdict verdict = std::exchange(grading_, std::nullopt)->take();
    // The stages that were not reached would push the first finding off a small screen.
    std::erase_if(verdict.stages, [](const report::StageResult& stage) {
      return stage.status == report::Status::skipped && stage.detail.empty();
    });
    fmt::print("{}\n", report_text(verdict));
    print_directions(lesson_, lessons_);
    // A pass that could not be recorded would bring us back here without end.
    if (Progress::of_course().is_solved(lesson_) && verdict.passed() &&
        (moves_on_ || next_unsolved() == nullptr)) {
      move_on();
      return;
    }
    if (verdict.passed() && keyboard_.is_present()) {
      fmt::print("Solved. Press n for {}, or keep experimenting.\n",
                 report::printable(next_unsolved()->name));
    }
    show_keys();
  }

  // After this lesson or, failing that, before it.
  [[nodiscard]] const grader::Lesson* next_unsolved() const {
    const Progress progress = Progress::of_course();
    const grader::Lesson* earlier = nullptr;
    for (const grader::Lesson& lesson : lessons_) {
      if (lesson.name == lesson_.name || progress.is_solved(lesson)) continue;
      if (lesson.name > lesson_.name) return &lesson;
      if (earlier == nullptr) earlier = &lesson;
    }
    return earlier;
  }

  void move_on() {
    if (const grader::Lesson* next = next_unsolved()) {
      lesson_ = *next;
      start_grading();
      return;
    }
    fmt::print("{}\n", Progress::of_course().is_solved(lesson_) ? "You have finished the course."
                                                                : "This is the only lesson left.");
    finished_ = moves_on_;
    if (!finished_) show_keys();
  }

  const report::Terminal terminal_ = report::Terminal::for_standard_output();
  const std::vector<grader::Lesson> lessons_ = grader::load_lessons(grader::installation().course);
  const Keyboard keyboard_;
  grader::Lesson lesson_;
  const bool moves_on_;  // By itself, because there is nobody to press `n`.
  bool finished_ = false;
  std::string graded_;  // The snapshot that the latest grading is for.
  std::optional<Grading> grading_;
};

}  // namespace

int watch(const std::optional<std::string>& name) {
  Watcher(name).run();
  return kPassed;
}

}  // namespace clinic::cli
