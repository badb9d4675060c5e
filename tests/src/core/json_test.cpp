#include "fauxlet/core/json.hpp"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "fauxlet/core/json_text.hpp"

namespace fauxlet {
namespace {

TEST(Json, ChangingACopyLeavesTheOriginalAndSharesTheRest) {
  const Json original = *parse_json(R"({"spec": {"replicas": 1}, "status": {"ready": true}})");
  Json copy = original;
  copy.set_at({"spec", "replicas"}, 2);

  EXPECT_EQ(original["spec"]["replicas"].integer(), 1);
  EXPECT_EQ(copy["spec"]["replicas"].integer(), 2);
  EXPECT_TRUE(copy["status"].shares(original["status"]));
}

TEST(Json, ACloneIsEqualAndSharesNothing) {
  const Json original = *parse_json(R"({"list": ["text"]})");
  const Json clone = original.clone();
  EXPECT_EQ(clone, original);
  EXPECT_FALSE(clone["list"].item(0).shares(original["list"].item(0)));
}

TEST(Json, ReadingWhatIsNotThereGivesNothing) {
  const Json value = Json::map({{"text", "a"}, {"empty", nullptr}});
  EXPECT_TRUE(value["text"]["deeper"].item(3).is_null());
  EXPECT_EQ(value["text"].integer(7), 7);
  EXPECT_FALSE(value.has("empty"));
  EXPECT_NE(value.find("empty"), nullptr);
}

TEST(Json, LargeMapsFindEveryKey) {
  Json value;
  for (int i = 99; i >= 0; --i) value.set(std::to_string(i), i);
  for (int i = 0; i < 100; ++i) EXPECT_EQ(value[std::to_string(i)].integer(-1), i);
  EXPECT_FALSE(value.has("100"));
}

TEST(Json, ErasingAMissingPathCreatesNothing) {
  Json value = Json::map({{"a", Json::map({{"b", 1}})}});
  EXPECT_FALSE(value.erase_at({"x", "y"}));
  EXPECT_TRUE(value.erase_at({"a", "b"}));
  EXPECT_EQ(value.dump(), R"({"a":{}})");
}

TEST(Json, NumbersCompareByValueButBooleansAreNoNumbers) {
  EXPECT_EQ(Json(2), Json(2.0));
  EXPECT_NE(Json(1), Json(true));
  EXPECT_NE(Json(""), Json());
}

TEST(JsonText, TheLaterDuplicateCountsAndIsReported) {
  std::vector<std::string> duplicates;
  const Result<Json> value = parse_json(R"({"items": [{}, {"k": 1, "a": 0, "k": 2}]})", &duplicates);
  EXPECT_EQ(value->dump(), R"({"items":[{},{"a":0,"k":2}]})");
  EXPECT_THAT(duplicates, testing::ElementsAre("items[1].k"));
}

TEST(JsonText, RefusesDeepNestingAndTrailingText) {
  EXPECT_THAT(parse_json(std::string(200'000, '[')).error().message, testing::HasSubstr("nested more than"));
  EXPECT_THAT(parse_json("{}\n x").error().message, testing::HasSubstr("line 2"));
}

TEST(JsonText, ConvertsToAndFromNlohmann) {
  const auto theirs = nlohmann::json::parse(
      R"({"a": [1, -2, 2.5, "x", "é\n\"", "\"a\\b\"", null, true, false, []], "b": {}, "\t": ""})");
  EXPECT_EQ(from_nlohmann(theirs).dump(), theirs.dump());
  EXPECT_EQ(to_nlohmann(from_nlohmann(theirs)), theirs);
}

}  // namespace
}  // namespace fauxlet
