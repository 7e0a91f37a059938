// ./clinic, in a checkout of its own, with scripts standing in for every tool that it runs.
#include "cli/shell.hpp"

using namespace clinic;
using namespace clinic::grader;

namespace {

// The file `hook`, if there is one, runs first.
constexpr const char* kMockCmake = R"(#!/bin/bash
echo "$1" >>"$HERE/calls"
[[ ! -e $HERE/hook ]] || source "$HERE/hook"
cd "$HERE/my checkout" && mkdir -p build/{bin,lib} && cd build || exit
if [[ $1 == --build ]]; then
  touch .ninja_log lib/libclinic_{runtime.so,driver.a}
  printf '#!/bin/sh\necho "ran $*"\n' | tee bin/clinic >bin/clinic_warden
  chmod +x bin/*
else
  touch build.ninja
  printf '%s\n' "CMAKE_HOME_DIRECTORY:INTERNAL=$2" "CMAKE_CXX_COMPILER:STRING=$HERE/tools/g++" \
    "CUDAToolkit_NVCC_EXECUTABLE:FILEPATH=$HERE/tools/nvcc" >CMakeCache.txt
fi
)";

struct Checkout : testing::Shell {
  Checkout() {
    replace_file(folder.path() / "tools/cmake", kMockCmake);
    replace_file(folder.path() / "my checkout/clinic",
                 report::read_file(installation().source / "clinic").value());
    shell(0, R"(
      for tool in nvcc g++ ninja; do printf '#!/bin/sh\necho release 13.0\n' >tools/$tool; done
      for tool in apt-get apt-cache dpkg-query sudo micromamba; do
        printf '#!/bin/sh\necho install >>"$HERE/calls"; exit 1\n' >tools/$tool
      done
      cd 'my checkout'; chmod +x clinic ../tools/*; mkdir common cmake
      touch CMakeLists.txt CMakePresets.json environment.yml common/a.cpp cmake/apt-packages.txt)");
  }

  // Returns what it prints. The file `calls` then lists what it asked of cmake.
  std::string launch(int status, const std::string& line) const {
    return shell(status,
                 "export HERE=$(pwd -P); export PATH=$HERE/tools:$PATH XDG_CACHE_HOME=$HERE; "
                 "unset CXX; : >calls; cd 'my checkout'; sleep 0.02; " +
                     line);
  }
  std::string calls_of(const std::string& change) const {
    CHECK_MENTIONS(launch(0, change + "; ./clinic list 'a b'"), "ran list a b");
    return text_of("calls");
  }
};

}  // namespace

TEST_CASE_FIXTURE(Checkout, "the launcher asks CMake only when something has changed") {
  launch(0, "./clinic && touch build/built");  // The mock is quicker than the files' clock.
  CHECK(calls_of(":").empty());
  CHECK(calls_of("mkdir lessons; touch lessons/kernel.cu").empty());
  for (const char* change : {"touch -d 2001-01-01 common/a.cpp", "rm common/a.cpp",
                             "touch CMakeLists.txt", "rm build/lib/libclinic_runtime.so"}) {
    CHECK(calls_of(change) == "--build\n");
    CHECK(calls_of(":").empty());
  }
  CHECK(calls_of("touch environment.yml") == "-S\n--build\n");
}

TEST_CASE_FIXTURE(Checkout, "a replaced compiler makes the launcher build everything again") {
  launch(0, "./clinic");
  write_file(folder.path() / "hook", "[[ ! -e build/.ninja_log ]] || exit 1");
  CHECK(calls_of("touch -d 2001-01-01 ../tools/nvcc") == "-S\n--build\n");
  CHECK(calls_of("echo '# Newer' >>../tools/g++") == "-S\n--build\n");
  CHECK(calls_of(":").empty());
}

TEST_CASE_FIXTURE(Checkout, "Ctrl-C stops the set-up and the build, and the next run carries on") {
  for (const std::string step : {"-S", "--build"}) {
    write_file(folder.path() / "hook",
               "if [[ $1 == " + step + " ]]; then trap 'exit 1' INT; kill -INT 0; fi");
    CHECK_MENTIONS(launch(130, "setsid --wait env --default-signal=INT ./clinic"), "interrupted");
    CHECK_OMITS(text_of("calls"), "install");
  }
  CHECK(calls_of("rm ../hook") == "--build\n");
}

TEST_CASE_FIXTURE(Checkout, "two launchers take turns to build") {
  write_file(folder.path() / "hook",
             R"(until grep -q waiting "$HERE/second"; do sleep 0.01; done 2>&-)");
  launch(0, "./clinic & until [[ -s ../calls ]]; do :; done; ./clinic 2>../second && wait $!");
  CHECK(text_of("calls") == "-S\n--build\n--build\n");
}

TEST_CASE_FIXTURE(Checkout, "the launcher says if it has no room to build, or may not write") {
  const auto mounted = [&](const std::string& options) {
    return launch(2, "unshare --map-root-user --mount sh -c 'mount " + options +
                         " \"$PWD\"; cd \"$PWD\"; cp ../launcher clinic; ./clinic'");
  };
  shell(0, "cp 'my checkout/clinic' launcher");
  CHECK_MENTIONS(mounted("-t tmpfs -o size=1m none"), "is full");
  CHECK_MENTIONS(mounted("--bind -o ro \"$PWD\""), "cannot write in");
}
