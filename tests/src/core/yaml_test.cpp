#include "fauxlet/core/yaml.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "fauxlet/core/random.hpp"

namespace fauxlet {
namespace {

std::string as_json(std::string_view yaml) {
  const Result<Json> value = parse_yaml(yaml);
  return value ? value->dump() : value.error().message;
}

std::string yaml_error(std::string_view yaml) {
  return parse_yaml_stream(yaml, Positions::Keep).error().in_file("f").message;
}

TEST(Yaml, ResolvesScalarsAsKubectlDoes) {
  EXPECT_EQ(as_json("[yes, No, on, y, n, ~, 'yes', !!str 1]"), R"([true,false,true,true,false,null,"yes","1"])");
  EXPECT_EQ(as_json("[0644, 0x1F, 1_000, -0b11, 1e3, 2.0, .5, 089]"), "[420,31,1000,-3,1000,2,0.5,89]");
  EXPECT_EQ(as_json("[1.2.3, 100m, '1:30', 2001-12-14, 1Gi, ., -]"),
            R"(["1.2.3","100m","1:30","2001-12-14","1Gi",".","-"])");
  EXPECT_EQ(as_json("{1: a, on: b}"), R"({"1":"a","true":"b"})");
}

TEST(Yaml, OwnKeysWinOverMergedOnesAndEarlierOverLater) {
  const Json value = *parse_yaml("{a: &a {k: 1, x: 1}, b: &b {k: 2, x: 2, z: 2}, c: {<<: [*a, *b], x: 3}}");
  EXPECT_EQ(value["c"].dump(), R"({"k":1,"x":3,"z":2})");
}

TEST(Yaml, ReadsFilesAsPeopleSaveThem) {
  const std::string expected = R"({"a":[1]})";
  EXPECT_EQ(as_json("a:\r\n  - 1\r\n"), expected);
  EXPECT_EQ(as_json("\xEF\xBB\xBF# note\n---\na: [1]\n---\n# nothing\n"), expected);
  EXPECT_EQ(as_json("{\n\t\"a\": [1]\n}"), expected);
  std::string utf16 = "\xFF\xFE";
  for (const char letter : std::string_view("a: [1]\r\n")) utf16 += {letter, '\0'};
  EXPECT_EQ(as_json(utf16), expected);
  EXPECT_EQ(as_json(R"({"a": "\ud83d\ude00"})"), "{\"a\":\"\xF0\x9F\x98\x80\"}");
}

TEST(Yaml, KnowsWhereEachPartStands) {
  const auto documents = parse_yaml_stream("a: 1\nlist:\n  - x\n  - {key: value}\n", Positions::Keep);
  const Layout& member = documents->front().layout.member("list").item(1).member("key");
  EXPECT_EQ(std::tuple(member.key.line, member.key.column, member.value.column), std::tuple(4, 6, 11));
}

TEST(Yaml, ErrorsNameTheirCauseAndPlace) {
  EXPECT_EQ(yaml_error("a: 1\nb: 2\na: 3\n"), "f:3:1: the key \"a\" is given twice");
  EXPECT_THAT(yaml_error("a:\n\t- 1\n"), testing::StartsWith("f:2:1: a tab is used for indentation"));
  EXPECT_THAT(yaml_error("a: *missing"), testing::HasSubstr("no anchor &missing"));
  EXPECT_THAT(yaml_error("a: &loop [*loop]"), testing::HasSubstr("no anchor &loop"));
  EXPECT_THAT(yaml_error("a: {{ .Values.x }}"), testing::HasSubstr("template"));
  EXPECT_THAT(yaml_error("a: 1\nb: \xFF"), testing::StartsWith("f:2:4: not text"));
}

TEST(Yaml, RefusesDeepNestingAndAliasBombs) {
  EXPECT_THAT(yaml_error(std::string(50'000, '[')), testing::HasSubstr("nested more than"));
  std::string bomb = "l0: &l0 [x, x, x, x, x, x, x, x]\n";
  for (int i = 1; i < 12; ++i)
    bomb += fmt::format("l{0}: &l{0} [*l{1}, *l{1}, *l{1}, *l{1}, *l{1}, *l{1}]\n", i, i - 1);
  EXPECT_THAT(as_json(bomb), testing::HasSubstr("aliases expand"));
}

Json random_value(Random& random, int depth) {
  const std::vector<Json> scalars = {nullptr, true,   -3,           2.5,          "",           "no",
                                     "1.0",   "0x10", "a: b",       "- x",        "two\nlines", " pad ",
                                     "#",     "null", "2026-01-01", "plain text", "<<",         "é"};
  const std::size_t form = depth == 0 ? 0 : random.below(3);
  if (form == 0) return scalars[random.below(scalars.size())];
  Json made = form == 1 ? Json::list() : Json::map();
  for (std::size_t left = random.below(4); left > 0; --left) {
    const Json part = random_value(random, depth - 1);
    form == 1 ? made.push(part) : made.set(scalars[random.below(scalars.size())].str(), part);
  }
  return made;
}

TEST(Yaml, ReadsBackWhatItWritesInEveryStyle) {
  Random random(1);
  for (int round = 0; round < 300; ++round) {
    const Json value = random_value(random, 4);
    for (const std::string& text : {to_yaml(value), to_yaml(value, {.flow_width = 30}), to_flow_yaml(value)}) {
      ASSERT_EQ(as_json(text), value.dump()) << text;
    }
  }
}

TEST(Yaml, WritesLeadingKeysFirst) {
  const Json value = *parse_yaml("{age: 1, name: x, tags: [a, b]}");
  EXPECT_EQ(to_yaml(value, {.flow_width = 40, .leading_keys = {"name"}}), "name: x\nage: 1\ntags: [a, b]\n");
}

}  // namespace
}  // namespace fauxlet
