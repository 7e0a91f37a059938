#include "grader/classroom/marking/marks.hpp"

#include <doctest/doctest.h>

#include <random>

#include "grader/stages.hpp"
#include "support/text.hpp"

namespace clinic::classroom {
namespace {

using report::Stage;
using report::Status;

constexpr std::uint64_t kMarkedInput = 800;

// With `gpu`, it has passed all that counts.
report::Verdict failing_at(Stage failed) {
  report::Verdict verdict = grader::blank_verdict();
  for (report::StageResult& result : verdict.stages) {
    if (result.stage < failed) result.status = Status::passed;
  }
  if (failed != Stage::gpu) grader::set_stage(verdict, failed, Status::failed);
  verdict.counters = {{.launches = 1, .bytes_read = kMarkedInput, .bytes_written = 400}};
  return verdict;
}

Mark mark_from(Stage starter, const report::Verdict& verdict) {
  return mark_verdict(verdict, {.starter_stage = starter, .input_bytes = kMarkedInput});
}

TEST_CASE("the default credit gives the guide's table") {
  const std::map<Stage, std::vector<double>> table{
      {Stage::api, {0, 0, 1, 2, 3, 6, 8, 10}},
      {Stage::memory, {0, 0, 0, 1.11, 2.22, 5.55, 7.77, 10}},
      {Stage::sync, {0, 0, 0, 0, 1.25, 5, 7.5, 10}},
      {Stage::result, {0, 0, 0, 0, 0, 4.28, 7.14, 10}},
      {Stage::efficiency, {0, 0, 0, 0, 0, 0, 0, 10}}};
  for (const auto& [starter, scores] : table) {
    for (std::size_t failed = 0; failed < scores.size(); ++failed) {
      CHECK(mark_from(starter, failing_at(static_cast<Stage>(failed))).score == scores[failed]);
    }
  }
}

TEST_CASE(
    "under any scheme the starter earns nothing, progress never costs, and only a pass is full") {
  std::mt19937 random(6);
  const std::vector<double> points{0, 0.01, 0.07, 1, 3, 33.33, 10'000};
  const auto draw = [&](std::size_t from) {
    return points[from + random() % (points.size() - from)];
  };
  for (int round = 0; round < 2000; ++round) {
    Stakes stakes{.weight = draw(1),
                  .starter_stage = static_cast<Stage>(random() % kDefaultCredit.size()),
                  .input_bytes = kMarkedInput};
    for (double& credit : stakes.credit) credit = draw(0);
    stakes.credit.back() = draw(1);
    double before = 0;
    for (std::size_t stage = 0; stage < stakes.credit.size(); ++stage) {
      const auto failed = static_cast<Stage>(stage);
      const double score = mark_verdict(failing_at(failed), stakes).score;
      REQUIRE(score >= before);
      REQUIRE(score < stakes.weight);
      if (failed <= stakes.starter_stage) REQUIRE(score == 0);
      before = score;
    }
    REQUIRE(mark_verdict(failing_at(Stage::gpu), stakes).score == stakes.weight);
  }
}

TEST_CASE("a stage that was skipped, or passed after the failure, earns nothing") {
  report::Verdict cut_short = failing_at(Stage::result);
  for (const Stage stage : {Stage::api, Stage::memory, Stage::sync}) {
    grader::set_stage(cut_short, stage, Status::skipped);
  }
  CHECK(mark_from(Stage::api, cut_short).score == 0);

  report::Verdict careless = failing_at(Stage::gpu);
  grader::set_stage(careless, Stage::api, Status::failed);
  CHECK(mark_from(Stage::api, careless).score == 0);
}

TEST_CASE("deleting the work earns no credit for memory or sync") {
  report::Verdict verdict = failing_at(Stage::result);
  double api_alone = 1;
  SUBCASE("the kernel reads little") { verdict.counters[0].bytes_read = kMarkedInput / 2 - 1; }
  SUBCASE("the kernel writes nothing") { verdict.counters[0].bytes_written = 0; }
  SUBCASE("no kernel runs") {
    verdict.counters.clear();
    api_alone = 0;
  }
  CHECK(mark_from(Stage::memory, verdict).score == 0);
  CHECK_MENTIONS(mark_from(Stage::sync, verdict).reason, "earn nothing");
  CHECK(mark_from(Stage::api, verdict).score == api_alone);
}

TEST_CASE("a mark lists each kind of error once, and an unjudged file has no score") {
  using report::Kind;
  report::Verdict verdict = failing_at(Stage::sync);
  verdict.findings = {{.kind = Kind::leak, .severity = report::Severity::warning},
                      {.kind = Kind::shared_race},
                      {.kind = Kind::shared_race},
                      {.kind = Kind::wrong_result}};
  CHECK(mark_from(Stage::api, verdict).findings ==
        std::vector{Kind::shared_race, Kind::wrong_result});

  verdict = grader::blank_verdict();
  grader::stop_at(verdict, Stage::api, {{.kind = Kind::unsupported, .message = "no `wgmma`"}});
  CHECK(mark_from(Stage::api, verdict).state == State::not_graded);
  CHECK_MENTIONS(mark_from(Stage::api, verdict).reason, "no `wgmma`");
}

}  // namespace
}  // namespace clinic::classroom
