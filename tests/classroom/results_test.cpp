#include "grader/classroom/marking/results.hpp"

#include <doctest/doctest.h>

#include "grader/classroom/marking/grading_folder.hpp"
#include "grader/stages.hpp"
#include "report/text.hpp"
#include "support/sample_lesson.hpp"

namespace clinic::classroom {
namespace {

TEST_CASE("a verdict is found again only whole, and only for the same text, seed and manifest") {
  const grader::ScratchFolder folder;
  const std::vector lessons{testing::add_sample_lesson(folder.path(), "01_first")};
  const Paper paper{lessons.data(), "a"};
  const Results results(folder.path(), 1, lessons);
  results.store(paper, grader::blank_verdict());
  CHECK(results.load(paper));
  CHECK(results.has(paper));
  CHECK(results.count_stored({paper, {lessons.data(), "b"}}) == 1);
  CHECK_FALSE(Results(folder.path(), 2, lessons).load(paper));
  testing::add_sample_lesson(folder.path(), "01_first",
                             testing::replaced(testing::kAddManifest, "10x10", "9x9"));
  CHECK_FALSE(Results(folder.path(), 1, lessons).load(paper));

  const auto entry = Results::verdicts_in(folder.path()) / "01_first" / results.key(paper);
  const std::string whole = report::read_file(entry).value();
  for (std::size_t at = 0; at < whole.size(); at += 11) {
    grader::write_file(entry, whole.substr(0, at));
    REQUIRE_FALSE(results.load(paper));
    grader::write_file(entry, std::string(whole).replace(at, 1, "#"));
    REQUIRE_FALSE(results.load(paper));
    REQUIRE_FALSE(results.has(paper));
  }
}

TEST_CASE("a grading folder is private, serves one run, and keeps its seed") {
  namespace fs = std::filesystem;
  const grader::ScratchFolder scratch;
  const fs::path out = scratch.path() / "new/out";
  const std::uint64_t seed = GradingFolder(out).settle_seed({});
  CHECK(seed != GradingFolder(scratch.path() / "other").settle_seed({}));
  CHECK(fs::status(out).permissions() == fs::perms::owner_all);
  CHECK_THROWS_AS(GradingFolder{scratch.path()}, std::invalid_argument);

  const GradingFolder folder(out);
  CHECK_THROWS_AS(GradingFolder{out}, std::runtime_error);
  CHECK(folder.settle_seed({}) == seed);
  CHECK(folder.settle_seed(seed) == seed);
  CHECK_THROWS_AS((void)folder.settle_seed(seed + 1), std::invalid_argument);

  fs::create_directory(Results::verdicts_in(folder.state()));
  grader::write_file(folder.state() / "seed", std::to_string(seed / 10));
  CHECK_THROWS_AS((void)folder.settle_seed({}), std::runtime_error);
  CHECK(folder.settle_seed(seed) == seed);
}

}  // namespace
}  // namespace clinic::classroom
