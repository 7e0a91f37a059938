#include "grader/build.hpp"

#include "grader/cache.hpp"
#include "grader/compile.hpp"
#include "grader/files.hpp"
#include "grader/process.hpp"
#include "support/text.hpp"

using namespace clinic;
using namespace clinic::grader;
namespace fs = std::filesystem;

namespace {

void write_earlier(const fs::path& file, std::string_view content) {
  replace_file(file, content);
  fs::last_write_time(file, fs::file_time_type::clock::now() - std::chrono::hours(1));
}

int status_of_program(const BuildRequest& request) {
  const ScratchFolder scratch;
  const Built built = build_program(request, scratch.path());
  REQUIRE(built.succeeded());
  return run_process({.arguments = {built.file}, .folder = scratch.path()}).code;
}

report::Finding first_error(const std::string& source) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "bad.cu", source);
  return build_program({.sources = {scratch.path() / "bad.cu"}}, scratch.path()).findings.at(0);
}

}  // namespace

TEST_CASE("the cache gives an object back only while nothing that made it has changed") {
  const ScratchFolder scratch;
  const fs::path cache = scratch.path() / "cache";
  const fs::path header = scratch.path() / "my headers/tile.h";
  const std::string rule =
      "a.o : " + testing::replaced(header, " ", "\\ ") + " \\\n    /dev/null\n";
  const auto entry = [&](const char* recipe) {
    return CacheEntry(Cache(cache), recipe, {scratch.path()});
  };
  write_earlier(header, "16");
  entry("recipe").store({"object", prerequisites(rule)});
  REQUIRE(entry("recipe").load().value().result == "object");

  SUBCASE("another recipe") { CHECK_FALSE(entry("other").load()); }
  SUBCASE("a header changes, though its size and age do not") {
    write_earlier(header, "32");
    CHECK_FALSE(entry("recipe").load());
  }
  SUBCASE("a new header hides the old one") {
    write_file(scratch.path() / "tile.h", "32");
    CHECK_FALSE(entry("recipe").load());
  }
  SUBCASE("a new header, beside the one that includes it, hides the old one") {
    write_earlier(scratch.path() / "other/user.h", "");
    entry("nested").store({"object", {scratch.path() / "other/user.h", header}});
    REQUIRE(entry("nested").load());
    write_file(scratch.path() / "other/tile.h", "32");
    CHECK_FALSE(entry("nested").load());
  }
  SUBCASE("a header is saved during the compile") {
    const CacheEntry slow = entry("slow");
    write_file(header, "32");
    slow.store({"object", prerequisites(rule)});
    CHECK_FALSE(entry("slow").load());
  }
  SUBCASE("the stored object is damaged") {
    for (const auto& file : fs::directory_iterator(cache)) {
      fs::resize_file(file, file.file_size() - 1);
    }
    CHECK_FALSE(entry("recipe").load());
  }
}

TEST_CASE("a full cache drops what was used longest ago, and no file but its own") {
  const ScratchFolder scratch;
  const Cache cache(scratch.path());
  write_earlier(scratch.path() / "notes", "");
  cache.store("used", "text");
  cache.store("unused", "text");
  for (const char* key : {"used", "unused"}) {
    fs::last_write_time(scratch.path() / digest(key),
                        fs::file_time_type::clock::now() - std::chrono::hours(2));
  }
  for (int i = 0; i < 4; ++i) {
    const fs::path filler = scratch.path() / digest(std::to_string(i));
    write_file(filler, "");
    fs::resize_file(filler, Cache::kMostBytes / 4);
    fs::last_write_time(filler, fs::file_time_type::clock::now() - std::chrono::hours(1));
  }
  CHECK(cache.load("used") == "text");
  cache.store("new", "text");
  CHECK(cache.load("used"));
  CHECK(cache.load("new"));
  CHECK_FALSE(cache.load("unused"));
  CHECK(std::distance(fs::directory_iterator(scratch.path()), {}) == 5);
}

TEST_CASE("several sources build with their folders and definitions, and follow each change") {
  const ScratchFolder project;
  const fs::path header = project.path() / "my headers/value.h";
  write_earlier(header, "#define VALUE 10\n");
  write_earlier(project.path() / "a.cu", "int value();\nint main() { return value(); }\n");
  write_earlier(project.path() / "b.cu",
                "#include <value.h>\nint value() { return VALUE + ADD; }\n");
  BuildRequest request{.sources = {project.path() / "a.cu", project.path() / "b.cu"},
                       .include_folders = {header.parent_path()},
                       .nvcc_flags = {"-DADD=1"}};
  CHECK(status_of_program(request) == 11);

  // nvcc leaves its list of dependencies behind, which shows whether it ran.
  const ScratchFolder again;
  CHECK(compile(request.sources[1], request, again.path()).succeeded());
  CHECK_FALSE(fs::exists(again.path() / "source.d"));

  write_earlier(header, "#define VALUE 20\n");
  CHECK(status_of_program(request) == 21);
  request.nvcc_flags = {"-DADD=2"};
  CHECK(status_of_program(request) == 22);
}

TEST_CASE("a program builds for a GPU, even where there is none") {
  const ScratchFolder project;
  write_file(
      project.path() / "a.cu",
      "__global__ void k() {}\nint main(int n, char**) { if (n > 1) k<<<1, 1>>>(); return 5; }");
  CHECK(status_of_program({.sources = {project.path() / "a.cu"}, .gpu_architecture = "sm_80"}) ==
        5);
}

TEST_CASE("the tools' errors become findings") {
  const report::Finding undefined = first_error("int main() {\n  return nothing;\n}\n");
  CHECK(undefined.kind == report::Kind::compile_error);
  CHECK(undefined.locations.at(0).line == 2);
  CHECK_MENTIONS(undefined.message, "\"nothing\" is undefined");

  const report::Finding header = first_error("\n\n#include \"absent.h\"\n");
  CHECK(header.locations.at(0).line == 3);
  CHECK_MENTIONS(header.message, "absent.h");

  CHECK_MENTIONS(first_error("int f(int); int main() { return f(1); }").message, "`f(int)`");
  CHECK_MENTIONS(first_error(std::string("\xFF\xFEi\0n\0t\0", 8)).message, "UTF-16");
}

TEST_CASE("leaving out the special functions changes no source's meaning") {
  const ScratchFolder project;
  const auto compiles = [&](const char* text) {
    const ScratchFolder scratch;
    write_file(project.path() / "a.cu", text);
    return compile(project.path() / "a.cu", {}, scratch.path()).succeeded();
  };
  CHECK(compiles("#include <cmath>\ndouble f() { return std::beta(1.0, 2.0); }\n"));
  write_file(project.path() / "open.h", "using namespace std;\n");
  CHECK_FALSE(compiles("#include \"open.h\"\nint beta;\nint f() { return beta; }\n"));
}
