// `cmake --install`, and the installed program after its prefix has moved.
#include <doctest/doctest.h>

#include "cli/shell.hpp"

TEST_CASE(
    "an installation can move, makes a workspace, and upgrades it around the student's work") {
  const clinic::testing::Shell here;
  here.shell(0, "'" CLINIC_CMAKE "' --install \"$BIN/..\" --prefix first && mv first 'my apps'");
  const auto says = [&](int status, const std::string& line, const char* words) {
    const std::string output = here.shell(
        status,
        "unset CLINIC_COURSE; export XDG_CACHE_HOME=$PWD/cache CUDA_VISIBLE_DEVICES= "
        "PATH=\"$PWD/my apps/bin:$PATH\" SHIPPED=\"$PWD/my apps/share/kernel-clinic\"; " +
            line);
    CHECK_MESSAGE(output.find(words) != std::string::npos, line, "\n", output);
  };
  says(0, "mv \"$SHIPPED\"/lessons/02* later", "");  // For the next release.
  const std::string list_prefix = "find 'my apps' -printf '%p %C@\\n'";
  const std::string prefix = here.shell(0, list_prefix);

  for (const char* command :
       {"", "list", "check 1", "reset 1", "hint 1", "watch", "submit", "starters"}) {
    says(2, std::string("clinic ") + command, "clinic init");
  }
  says(0, "clinic explain shared-race", "shared-race");
  says(0, "clinic init 'my work'", "Your workspace is my work");
  says(0, "cd 'my work/docs' && clinic", "To learn more: clinic explain copy-direction");
  says(0, "cd 'my work'/lessons/01* && cp ../../solutions/01*/kernel.cu . && clinic check 1",
       "PASSED");
  says(0, "cd 'my work' && clinic hint 1", "For the next one: clinic hint 01");
  says(0, "cat 'my work'/lessons/01*/README.md", "\nclinic check 01");
  says(0, "CLINIC_COURSE='my work' clinic list", "done  01_copy_direction");
  says(0, "ldd 'my apps/bin/clinic' | grep -F 'my apps'", "libfmt");
  CHECK(here.shell(0, list_prefix) == prefix);

  const char* const work = "my work/lessons/01_copy_direction/kernel.cu";
  const std::string solved = here.text_of(work);
  says(0, "mv later \"$SHIPPED/lessons/02_unchecked_errors\"", "");
  says(0, "for f in \"$SHIPPED\"/solutions/0[13]*/kernel.cu; do echo // Newer >> \"$f\"; done", "");
  says(0, "cd 'my work' && clinic init .", "edited it: lessons/01_copy_direction/kernel.cu");
  CHECK(here.text_of(work) == solved);
  CHECK(here.text_of("my work/lessons/03_sizeof_pointer/kernel.cu").ends_with("// Newer\n"));
  says(0, "cd 'my work' && clinic list", "next  02_unchecked_errors");
  says(0, "clinic init 'my work'", "0 files added, 0 brought up to date, 0 removed");

  // The compilers are looked for when it runs.
  says(0, "mkdir tools && printf '#!/bin/sh\\necho release 11.8, V11\\n' > tools/nvcc", "");
  says(0, "chmod +x tools/nvcc && PATH=$PWD/tools:$PATH clinic doctor", "ran a small program");
  says(0, "mkdir plain && printf '#!/bin/sh\\ncase $* in *sanitize*) exit 1; esac\\n' > plain/g++",
       "");
  says(2,
       "chmod +x plain/g++ && PATH=$PWD/plain CUDA_HOME='" CLINIC_CUDA_HOME
       "' 'my apps/bin/clinic' doctor",
       "lacks its AddressSanitizer library");
}
