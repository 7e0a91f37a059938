// Makes a class whose marks are known, or compares `clinic grade`'s marks with those.
#include <fmt/format.h>

#include "classes/generate.hpp"

int main(int argc, char** argv) {
  constexpr std::size_t kMostStudents = 1000;  // A name ends in three digits.
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::size_t students = arguments.size() == 3 ? std::strtoul(argv[3], nullptr, 10) : 0;
  if (students == 0 || students > kMostStudents ||
      (arguments[0] != "make" && arguments[0] != "check")) {
    std::fputs("usage: classes make FOLDER STUDENTS\n       classes check GRADED STUDENTS\n",
               stderr);
    return 2;
  }
  try {
    if (arguments[0] == "make") {
      clinic::classes::write_class(std::filesystem::absolute(arguments[1]), students);
      return 0;
    }
    const std::vector<std::string> wrong = clinic::classes::wrong_marks(arguments[1], students);
    for (const std::string& line : wrong) fmt::print("{}\n", line);
    fmt::print("{} marks are wrong\n", wrong.size());
    return wrong.empty() ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "classes: %s\n", error.what());
    return 2;
  }
}
