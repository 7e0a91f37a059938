#include <sys/stat.h>

#include "classroom/handing_in.hpp"
#include "grader/classroom/marking/grading_folder.hpp"
#include "grader/classroom/marking/results.hpp"
#include "grader/process.hpp"

namespace clinic::testing {
namespace {

std::string tar_of(const std::filesystem::path& folder) {
  const grader::ScratchFolder scratch;
  const auto tar = scratch.path() / "packed.tar.gz";
  REQUIRE(
      grader::run_process({.arguments = {"tar", "czf", tar, "."}, .folder = folder}).succeeded());
  return report::read_file(tar).value();
}

TEST_CASE_FIXTURE(Intake, "links are not followed and pipes not opened, on disk or in a tar") {
  const auto secret = as_folder({{"03_sizeof_pointer/kernel.cu", "solution"}});
  const auto folder = as_folder({{"a/01.cu", "a"}, {"b/"}, {"c/"}});
  create_symlink(secret / "03_sizeof_pointer/kernel.cu", folder / "a/03.cu");
  create_symlink(secret, folder / "b/lessons");
  create_symlink(secret, folder / "d");
  REQUIRE(mkfifo((folder / "c/03.cu").c_str(), 0600) == 0);
  const std::string expected = "a: 01=a ?a/03.cu; b: ?b/lessons; c: ?c/03.cu; d: ?d";
  CHECK(read(folder) == expected);
  CHECK_MENTIONS(roster.unplaced[0].reason, "links are not followed");
  CHECK(read_both({{"e/work.tar.gz", tar_of(folder / "a")}}) == "e: 01=a ?e/work.tar.gz/03.cu");
  grader::write_file(scratch.path() / "class.tgz", tar_of(folder));
  CHECK(read(scratch.path() / "class.tgz") == expected);
}

TEST_CASE_FIXTURE(Intake, "a path that leaves its archive writes nothing and is nobody's") {
  const std::string outside = scratch.path() / "03.cu";
  CHECK(read(as_zip({{"a/03.cu", "a"}, {"b/01.cu", "b"}, {"../a/01.cu"}, {outside}})) ==
        "a: 03=a; b: 01=b; nobody's ?a/01.cu ?" + outside.substr(1));
  CHECK(read_both({{"a/x.zip", classroom::zip_bytes({{"../../03.cu", "a"}})}}) == "a: 03=a");
  CHECK_FALSE(std::filesystem::exists(outside));
}

TEST_CASE_FIXTURE(Intake, "one student's bad archive is listed, and the class goes on") {
  const auto reason_for = [&](const std::string& bytes) {
    CHECK(read(as_zip({{"a/x.zip", bytes}, {"a/01.cu", "a"}, {"b/03.cu", "b"}}))
              .starts_with("a: 01=a ?a/x.zip"));
    CHECK(roster.students.at(1).files.size() == 1);
    return roster.unplaced.at(0).reason;
  };
  const std::string good = classroom::zip_bytes({{"03.cu", "some text"}});
  const std::size_t directory = good.find("PK\1\2");
  const auto with = [&](std::initializer_list<std::pair<std::size_t, char>> changes) {
    std::string bytes = good;
    for (const auto& [at, value] : changes) bytes[at] = value;
    return bytes;
  };
  CHECK_MENTIONS(reason_for("not a zip"), "not a whole zip");
  CHECK_MENTIONS(reason_for(good.substr(0, directory)), "not a whole zip");
  CHECK_MENTIONS(reason_for(with({{6, 9}, {directory + 8, 9}})), "password");
  CHECK_MENTIONS(reason_for(with({{good.find("PK\7\10") - 4, 'x'}})), "cannot be read");
  const std::size_t size = directory + 24;
  CHECK_MENTIONS(reason_for(with({{22, 2}, {size, 2}})), "size");
  CHECK_MENTIONS(reason_for(with({{25, 1}, {size + 3, 1}})), "larger than 4 MiB");
  CHECK_MENTIONS(reason_for(with({{25, 64}, {size + 3, 64}})), "512 MiB");

  std::string nested = good;
  for (int depth = 0; depth < 3; ++depth) nested = classroom::zip_bytes({{"x.zip", nested}});
  CHECK_MENTIONS(reason_for(nested), "within 3 other archives");
  Uploads many(20000, {"folder/"});
  many.push_back({"03.cu"});
  CHECK_MENTIONS(reason_for(classroom::zip_bytes(many)), "20000 files");
}

TEST_CASE_FIXTURE(Intake, "damage to one file of the class's zip costs that file alone") {
  std::string bytes = classroom::zip_bytes({{"a/03.cu", "some text"}, {"b/03.cu", "b"}});
  bytes[bytes.find("PK\7\10") - 11] = '\xFF';
  grader::write_file(scratch.path() / "class.zip", bytes);
  CHECK(read(scratch.path() / "class.zip") == "a: ?a/03.cu; b: 03=b");
}

TEST_CASE_FIXTURE(Intake, "a flood of files is listed once") {
  Uploads files{{"a/03.cu", "a"}, {"b/03.cu", "b"}};
  for (int i = 0; i <= 500; ++i) {
    files.push_back({fmt::format("a/library/x{}x.h", i + 100)});
    files.push_back({fmt::format("b/x{}x.cu", i + 100)});
  }
  CHECK(read(as_zip(files)) == "a: 03=a ?a; b: ?b");
}

TEST_CASE_FIXTURE(Intake, "input that is no class is refused, with its cause") {
  const auto folder = as_folder({{"notes.txt", "hello"}});
  CHECK_THROWS_WITH(read(folder), doctest::Contains("there are no students"));
  CHECK_THROWS_WITH(read(as_zip({})), doctest::Contains("class.zip"));
  CHECK_THROWS_WITH(read(folder / "notes.txt"), doctest::Contains("not a whole zip"));
  CHECK_THROWS_WITH(read(folder / "absent"), doctest::Contains("no such folder"));
}

TEST_CASE_FIXTURE(Intake,
                  "the output is no student, and a store that fails is no student's fault") {
  const auto folder = as_folder({{"a/x.zip", classroom::zip_bytes({{"03.cu", "a"}})}});
  const classroom::GradingFolder out(folder / "out");
  create_directory(out.path() / "x");
  store = classroom::Results::texts_in(out.state());
  for (int run = 0; run < 2; ++run) {
    roster = classroom::collect(folder, lessons, wanted, store);
    CHECK(summary() == "a: 03=a");
  }
  CHECK_THROWS_WITH(read(out.path()), doctest::Contains("a folder of their own"));
  store = folder / "a/x.zip/store";
  CHECK_THROWS_AS(read(folder), std::system_error);
}

TEST_CASE_FIXTURE(Intake, "two texts with one digest do not share a stored file") {
  const auto taken = classroom::collected_file(store, grader::digest("a\n"));
  grader::replace_file(taken, "another text");
  CHECK(read_both({{"a/03.cu", "a"}}) == "a: 03=a");
  CHECK(report::read_file(taken) == "another text");
}

TEST_CASE("a zip is the same each time, and keeps its entries' modes") {
  const grader::ScratchFolder scratch;
  const Uploads files{{"run", "x", 0755}, {"é/data", "y"}};
  classroom::write_zip(scratch.path() / "a.zip", files);
  const std::string bytes = report::read_file(scratch.path() / "a.zip").value();
  CHECK(bytes == classroom::zip_bytes(files));
  CHECK(bytes.substr(10, 4) == std::string("\0\0\x21\0", 4));  // 1980 begins: no clock is read.
  CHECK(bytes.substr(bytes.find("PK\1\2") + 40, 2) == "\xED\x81");  // A regular file, 0755.
}

}  // namespace
}  // namespace clinic::testing
