// `clinic new`, in a copy of the real course.
#include <doctest/doctest.h>

#include "cli/shell.hpp"

TEST_CASE("a new lesson passes the self-check and the walkthrough check as it is made") {
  const clinic::testing::Shell here;
  here.shell(0, "CLINIC_COURSE= clinic init own");
  const auto in_course = [&](int status, const std::string& line) {
    return here.shell(status, "export CLINIC_COURSE=own; " + line);
  };
  in_course(0, "echo mine > own/lessons/04_wrong_source/kernel.cu");
  in_course(0, "clinic new 04b_stale_copy --from 4");
  in_course(0, "walkthroughs --check stale_copy");
  CHECK(in_course(0, "CLINIC_LESSON=04b_stale_copy self_check").find("assertions: 0 ") ==
        std::string::npos);
  CHECK(in_course(0, "clinic list").find("Stale copy") != std::string::npos);
  CHECK(in_course(1, "clinic starters").find("04b") == std::string::npos);

  const std::string before = in_course(0, "ls own/lessons own/solutions");
  for (const char* refused : {"stale_copy", "04_other", "'Two words'", "../up", "''", "7",
                              "x --problem none", "x --from 99"}) {
    in_course(2, std::string("clinic new ") + refused);
  }
  CHECK(in_course(0, "ls own/lessons own/solutions") == before);
}
