#include "fauxlet/core/json.hpp"

#include <gmock/gmock.h>

#include <map>
#include <nlohmann/json.hpp>

#include "fauxlet/core/json_text.hpp"
#include "fauxlet/core/random.hpp"

namespace fauxlet {
namespace {

// More keys than can be common, long ones, and ones that differ only in the middle.
TEST(Json, ZeroComparesAsANumber) {
  EXPECT_TRUE(Json(0) == 0);
  EXPECT_FALSE(Json("text") == 0);
  EXPECT_FALSE(Json() == 0);
}

TEST(Json, MapsAgreeWithAStandardMapWhateverTheirKeys) {
  Random random(1);
  for (int round = 0; round < 600; ++round) {
    std::vector<std::string> keys = {"", "é"};
    const std::string rim(random.below(40), 'x');
    for (std::size_t count = random.below(120); count > 0; --count)
      keys.push_back(rim + random.hex(1 + random.below(9)) + rim);

    Json map = Json::map();
    std::map<std::string, int> expected;
    for (int change = 0; change < 100; ++change) {
      const std::string& key = keys[random.below(keys.size())];
      const Json before = random.chance(0.5) ? map : map.clone();
      const bool was_there = expected.erase(key) > 0;
      if (random.chance(0.3)) {
        ASSERT_EQ(map.erase(key), was_there);
      } else {
        map.set(key, expected[key] = change);
      }
      ASSERT_EQ(before.has(key), was_there);
    }
    ASSERT_EQ(map.dump(), nlohmann::json(expected).dump());
    ASSERT_EQ(map, Json::map_of(expected));
    for (const std::string& key : keys) ASSERT_EQ(map.has(key), expected.contains(key)) << key;
  }
}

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
