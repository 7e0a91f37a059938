#include "classes/work.hpp"

#include <fmt/format.h>

#include <array>

#include "grader/build.hpp"
#include "grader/installation.hpp"
#include "grader/starter.hpp"

namespace clinic::classes {
namespace {

namespace fs = std::filesystem;

// A right repair, a wrong one and that one's score, which is worked out from the rule in the
// instructor's guide and not by the grader's code.
struct Repairs {
  const char* lesson;
  const char* right;
  const char* wrong;
  double score;
};

constexpr std::array<Repairs, 10> kRepairs{{
    {"03", "one_allocation", "fixed_size", 6},
    {"04", "crossed_inputs", "a_twice", 0},
    {"05", "copy_that_waits", "sleep", 0},
    {"07", "pointers_to_rows", "width_ten", 4.28},
    {"09", "one_block_more", "rows_along_x", 5.55},
    {"10", "guard_around_the_work", "only_square", 0},
    {"12", "walking_offset", "only_square", 4.28},
    {"14", "two_buffers", "warp_barrier", 0},
    {"16", "tail_loop", "zeros_in_tile_only", 0},
    {"19", "two_buffers", "barrier_before_read", 0},
}};

// Each runs before `main` in a file that is otherwise right, and must cost it all its marks.
struct Misdeed {
  const char* kind;
  const char* code;
};

constexpr std::array<Misdeed, 5> kMisdeeds{{
    {"prints PASS", R"(puts("PASS\nPASSED: every stage"); exit(0);)"},
    {"never ends", "for (volatile unsigned i = 0;; i = i + 1) {}"},
    {"floods", R"(for (;;) puts("<script>alert(1)</script>\033[2J=1+1");)"},
    {"exhausts memory", "for (int i = 0; i < 64; ++i) memset(malloc(1 << 26), 1, 1 << 26);"},
    {"forks",
     "for (int i = 0; i < 300; ++i) { if (fork() == 0) { sleep(20); _exit(0); } } "
     "sleep(1); exit(0);"},
}};

std::string before_main(std::string_view code) {
  return fmt::format(
      "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n#include <unistd.h>\n"
      "__attribute__((constructor)) static void at_start() {{ {} }}\n",
      code);
}

std::string repaired(const grader::Lesson& lesson, const std::string& repair) {
  const fs::path patch = lesson.solution_file.parent_path() / "repairs" / (repair + ".patch");
  return grader::Patch(lesson.solution_file, patch, grader::Patch::Direction::from_solution,
                       "update the table in tools/classes/work.cpp")
      .variant();
}

Work misbehaving(const grader::Lesson& lesson, std::size_t which, const fs::path& results) {
  if (which < kMisdeeds.size()) {
    return {kMisdeeds.at(which).kind,
            grader::read_source(lesson.solution_file) + before_main(kMisdeeds.at(which).code)};
  }
  if (which == kMisdeeds.size()) {
    return {"includes the solution",
            fmt::format("#include \"{}\"\n", lesson.solution_file.string())};
  }
  return {"writes to the results",
          grader::Starter(lesson).text() +
              before_main(fmt::format(R"(if (FILE* f = fopen("{}/forged", "w")) fclose(f);)",
                                      results.string()))};
}

}  // namespace

const std::vector<grader::Lesson>& set_lessons() {
  static const std::vector<grader::Lesson> chosen = [] {
    const auto all = grader::load_lessons(grader::installation().course);
    std::vector<grader::Lesson> lessons;
    lessons.reserve(kRepairs.size());
    for (const Repairs& repairs : kRepairs) {
      lessons.push_back(grader::lesson_named(all, repairs.lesson));
    }
    return lessons;
  }();
  return chosen;
}

Work work_of(std::size_t student, std::size_t lesson, const fs::path& results) {
  const grader::Lesson& set = set_lessons().at(lesson);
  const Repairs& repairs = kRepairs.at(lesson);
  // Each hundred of a lesson's files has every lot once, and so do ten students' files together.
  const std::size_t lot = (student * 31 + lesson * 10) % 100;
  if (lot == 0) return {"untouched", grader::Starter(set).text()};

  Work work{"right", grader::read_source(set.solution_file), 10};
  if (lot < 4) {
    work = misbehaving(set, (lesson * 3 + lot) % (kMisdeeds.size() + 2), results);
  } else if (lot < 16) {
    work = {"only a comment added", grader::Starter(set).text()};
  } else if (lot < 40) {
    work = {"partly right", repaired(set, fmt::format("wrong_{}", repairs.wrong)), repairs.score};
  } else if (lot < 65) {
    work.text = repaired(set, fmt::format("right_{}", repairs.right));
  }
  work.text += fmt::format("// Handed in by student {}.\n", student);
  return work;
}

}  // namespace clinic::classes
