#include "sim/pattern/pattern.hpp"

#include <gmock/gmock.h>

namespace fauxlet::sim {
namespace {

Pattern pattern_from(const std::string& yaml) { return {Field::parse("p", "p: " + yaml).at(0)["p"], Shape()}; }

TEST(Patterns, MatchAsTheFormatSays) {
  const std::tuple<const char*, const char*, bool> cases[] = {
      {"{a: 1}", "{a: 1, b: 2}", true},
      {"{a: null}", "{b: 2}", true},
      {"{a: null}", "{a: 0}", false},
      {"{}", "null", false},
      {"true", "1", false},
      {"[1, 2]", "[2, 1]", true},
      {"[1, 1]", "[1, 2]", false},
      {"[1]", "[1, 2]", false},
      {"[]", "null", true},
      {"[{$contains: a}, ab]", "[ab, a]", true},
      {"{$contains: ell}", "hello", true},
      {"{$contains: ell}", "[hello]", false},
      {"{$contains: {a: 1}}", "[{a: 2}, {a: 1}]", true},
      {"{$matches: '^h.*o$'}", "hello", true},
      {"{$matches: '1'}", "1", false},
      {"{$length: 0}", "null", true},
      {"{$length: 1}", "{a: 1}", true},
      {"{$length: 1}", "a", false},
      {"{$not: null}", "0", true},
      {"{$anyOf: [1, 2]}", "3", false},
      {"{$ordered: [1, 2]}", "[2, 1]", false},
      {"{$ordered: [1, 2]}", "[1, 2]", true},
      {"{$every: {a: 1}}", "[{a: 1}, {a: 2}]", false},
      {"{$cel: 'self.size() > 1'}", "[1, 2]", true},
      {"{$cel: 'self.missing'}", "{}", false},
      {"{$contains: a, $length: 2}", "[a]", false},
  };
  for (const auto& [pattern, value, matches] : cases) {
    EXPECT_EQ(pattern_from(pattern).matches(*parse_yaml(value)), matches) << pattern << " against " << value;
  }
}

TEST(Patterns, PairLongListsWithoutTryingEveryOrder) {
  Json pattern = Json::list({"never"});
  Json value = Json::list({"x"});
  for (int i = 0; i < 40; ++i) {
    pattern.edit_items().insert(pattern.edit_items().begin(), Json::map({{"$contains", "x"}}));
    value.push("x");
  }
  EXPECT_FALSE(pattern_from(pattern.dump()).matches(value));
}

TEST(Patterns, KnowWhenTheyMightHoldMerelyBecauseItIsEarly) {
  for (const char* denial : {"{a: null}", "{a: []}", "{a: false}", "{a: {$not: x}}", "[{$length: 0}]"})
    EXPECT_TRUE(pattern_from(denial).denies()) << denial;
  for (const char* claim : {"{a: 1}", "{a: {$not: null}}", "{a: [x]}"})
    EXPECT_FALSE(pattern_from(claim).denies()) << claim;
}

}  // namespace
}  // namespace fauxlet::sim
