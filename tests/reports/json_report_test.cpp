#include "reports/json_report.hpp"

#include <gmock/gmock.h>

#include <fstream>
#include <sstream>

#include "fauxlet/core/json_text.hpp"

namespace fauxlet::reports {
namespace {

/// Users keep such files, so this one must never be changed to suit the code.
Json stored_v1() {
  std::ostringstream text;
  text << std::ifstream("tests/reports/report-v1.json").rdbuf();
  return *parse_json(text.str());
}

/// Later versions may add members, and nothing else.
void expect_kept(const Json& stored, const Json& written, const std::string& path) {
  if (!stored.is_map() && !stored.is_list()) {
    EXPECT_EQ(written, stored) << path;
    return;
  }
  for (const auto& [key, value] : stored.members()) expect_kept(value, written[key], path + "." + key);
  ASSERT_EQ(written.items().size(), stored.items().size()) << path;
  for (std::size_t i = 0; i < stored.items().size(); ++i) expect_kept(stored.item(i), written.item(i), path + "[]");
}

TEST(JsonReport, OpensAStoredV1ReportWhole) {
  const Result<Report> report = report_from_json(stored_v1());
  ASSERT_TRUE(report) << report.error().message;
  expect_kept(stored_v1(), to_json(*report), "");
}

TEST(JsonReport, RefusesWhatItCannotTrust) {
  const auto refusal = [](const Json& json) { return report_from_json(json).error().message; };
  EXPECT_EQ(refusal(Json::list()), "this is no report that --json wrote");
  EXPECT_THAT(refusal(stored_v1().set("format", "fauxlet-report/v2")), ::testing::HasSubstr("this fauxlet reads"));
  EXPECT_EQ(refusal(stored_v1().set_at({"shards", "count"}, 0)), "the report's shards are damaged");

  Json failed_without_failure = stored_v1();
  for (Json& scenario : failed_without_failure.edit("scenarios").edit_items())
    scenario.set_at({"sample", "failures"}, Json::list());
  EXPECT_EQ(refusal(failed_without_failure), "the report's scenarios are damaged");
}

}  // namespace
}  // namespace fauxlet::reports
