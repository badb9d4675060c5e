#include "reports/merge.hpp"

#include <gmock/gmock.h>

#include "reports/console.hpp"
#include "tests/reports/example_report.hpp"

namespace fauxlet::reports {
namespace {

using ::testing::ElementsAre;

ScenarioResult placed(std::uint64_t position, ScenarioResult result) {
  result.position = position;
  return result;
}

Report shard_of(std::uint64_t count, std::uint64_t index, std::vector<ScenarioResult> scenarios = {}) {
  return {.scenarios = std::move(scenarios), .shards = {count, {index}}};
}

std::vector<std::string> names_and_runs(const Report& report) {
  std::vector<std::string> lines;
  for (const ScenarioResult& result : report.scenarios)
    lines.push_back(result.sample.scenario + std::to_string(result.runs));
  return lines;
}

TEST(Merge, PutsShardsBackInOrderAndKeepsNamesakesApart) {
  const Result<Report> merged =
      merge_reports({shard_of(2, 2, {placed(1, failing("a", {}, 25)), placed(2, passing("a"))}),
                     shard_of(2, 1, {placed(0, passing("z")), placed(1, passing("a"))})});
  EXPECT_THAT(names_and_runs(*merged), ElementsAre("z1", "a2", "a1"));
  EXPECT_EQ(merged->scenarios[1].sample.seed, 25U);
  EXPECT_EQ(totals_text(*merged, Colour::Off), "2 passed, 1 failed\n");
}

TEST(Merge, JoinsWholeSweepsByFileAndName) {
  const Result<Report> merged = merge_reports({{.scenarios = {placed(0, passing("a")), placed(1, passing("b"))}},
                                               {.scenarios = {placed(0, passing("c")), placed(1, passing("a", 1))}}});
  EXPECT_THAT(names_and_runs(*merged), ElementsAre("a2", "b1", "c1"));
}

TEST(Merge, SaysWhatIsMissing) {
  Report stopped = shard_of(3, 1);
  stopped.interrupted = true;
  EXPECT_EQ(gaps_text(*merge_reports({stopped, shard_of(3, 3)})),
            "interrupted; these are the results so far\nthese are the results of shards 1, 3 of 3\n");
}

TEST(Merge, RefusesShardsThatDoNotFit) {
  EXPECT_EQ(merge_reports({shard_of(2, 1), shard_of(2, 1)}).error().message, "shard 1/2 is in two of the reports");
  EXPECT_EQ(merge_reports({shard_of(2, 1), Report()}).error().message,
            "one report is of a sweep in 2 shards and another of a whole sweep; merge each sweep by itself first");
}

}  // namespace
}  // namespace fauxlet::reports
