#include <gmock/gmock.h>

#include "fauxlet/core/files.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/core/regex.hpp"
#include "fauxlet/core/text.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet {
namespace {

TEST(Durations, ReadAndPrintAsInGo) {
  for (const char* text : {"0s", "7ns", "1.5µs", "500ms", "20s", "1m20s", "5m0s", "1h0m0.25s", "-2s"}) {
    EXPECT_EQ(format_duration(*parse_duration(text)), text);
  }
  EXPECT_EQ(*parse_duration("1.5h"), 90min);
  for (const char* text : {"", "5", "s", "1d", "1 s", "1..2s", "9999999h"}) EXPECT_FALSE(parse_duration(text)) << text;
}

TEST(Times, ReadAndPrintRfc3339) {
  const Time time = parse_time("2024-02-29T23:59:58.123456789+01:30").value();
  EXPECT_EQ(format_time(time), "2024-02-29T22:29:58Z");
  EXPECT_EQ(format_micro_time(time), "2024-02-29T22:29:58.123456Z");
  for (const char* text :
       {"2023-02-29T00:00:00Z", "2024-01-01 00:00:00Z", "2024-01-01T24:00:00Z", "2024-01-01T00:00:00"}) {
    EXPECT_FALSE(parse_time(text)) << text;
  }
}

TEST(Times, HugeValuesSaturate) {
  EXPECT_GT(parse_time("9999-01-01T00:00:00Z").value() + from_seconds(INT64_MAX),
            parse_time("2200-01-01T00:00:00Z").value());
}

TEST(Paths, NeverClimbAboveTheRoot) {
  EXPECT_EQ(clean_path("/var//run/./cdi/../x/"), "/var/run/x");
  for (const char* path : {"/a/b", "a/b", "/a/b/", "/a//b", "/a/b/.", "/a/b/c/..", "/../a/b"}) {
    EXPECT_EQ(clean_path(path), "/a/b") << path;
  }
  EXPECT_EQ(clean_path("/a/.b/c.."), "/a/.b/c..");
  EXPECT_EQ(clean_path(""), "/");
  EXPECT_EQ(join_path("/a", "../../../etc"), "/etc");
  EXPECT_EQ(parent_path("/a"), "/");
  EXPECT_EQ(base_name("/a/b/"), "b");
  EXPECT_TRUE(is_within("/var/lib", "/var"));
  EXPECT_TRUE(is_within("/var", "/"));
  EXPECT_FALSE(is_within("/variable", "/var"));
}

TEST(Text, SplitsQuotesAndMatches) {
  EXPECT_THAT(split("a,,b,", ','), testing::ElementsAre("a", "", "b", ""));
  EXPECT_EQ(quote("a\"\n\x01"), R"("a\"\n\x01")");
  EXPECT_TRUE(matches_wildcard("registry/*:v*", "registry/gpu/driver:v1"));
  EXPECT_FALSE(matches_wildcard("ab*ba", "aba"));
  EXPECT_EQ(nearest("cdidevcies", {"created", "cdiDevices", "deviceNodes"}), "cdiDevices");
  EXPECT_FALSE(parse_integer("12 "));
}

TEST(Text, Base64RoundTrips) {
  EXPECT_EQ(encode_base64("4711"), "NDcxMQ==");
  for (const std::string bytes : {"", "a", "ab", "abc", "\xff\xfe\x01\x80"})
    EXPECT_EQ(decode_base64(encode_base64(bytes)), bytes);
  for (const char* text : {"abc", "a===", "ab!d"}) EXPECT_FALSE(decode_base64(text)) << text;
}

TEST(Regex, SearchesAndRefusesWhatGoDoes) {
  EXPECT_TRUE(Regex::compile(R"(dev-\d$)")->search("gpu=dev-0"));
  EXPECT_FALSE(Regex::compile("(?=lookahead)"));
}

TEST(Random, FollowsThePublishedSequenceSoSeedsLast) {
  EXPECT_EQ(Random(0).next(), 0xe220a8397b1dcdaf);
  EXPECT_NE(Random(1, "a").next(), Random(1, "b").next());
  EXPECT_THAT(Random(1).uuid(),
              testing::MatchesRegex("[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"));
}

}  // namespace
}  // namespace fauxlet
