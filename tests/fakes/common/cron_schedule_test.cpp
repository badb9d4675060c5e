#include "fakes/common/cron_schedule.hpp"

#include <gmock/gmock.h>

namespace fauxlet::fakes {
namespace {

std::string next_run(std::string_view schedule, std::string_view after, const std::string& zone = "") {
  const std::optional<Time> next = CronSchedule::parse(schedule)->next_after(parse_time(after).value(), zone);
  return next ? format_time(*next) : "never";
}

TEST(CronSchedule, FindsTheNextRun) {
  EXPECT_EQ(next_run("*/15 9-17 * * mon-fri", "2026-01-02T17:45:00Z"), "2026-01-05T09:00:00Z");
  EXPECT_EQ(next_run("5/20 * * * *", "2026-01-01T00:25:30Z"), "2026-01-01T00:45:00Z");
  EXPECT_EQ(next_run("@monthly", "2026-01-01T00:00:00Z"), "2026-02-01T00:00:00Z");
  EXPECT_EQ(next_run("@every 90m", "2026-01-01T00:00:00Z"), "2026-01-01T01:30:00Z");
  EXPECT_EQ(next_run("0 0 30 feb *", "2026-01-01T00:00:00Z"), "never");
}

TEST(CronSchedule, EitherColumnOfDaysIsEnoughUnlessOneIsAWildcard) {
  EXPECT_EQ(next_run("0 0 13 * fri", "2026-01-03T00:00:00Z"), "2026-01-09T00:00:00Z");
  EXPECT_EQ(next_run("0 0 13 * ?", "2026-01-03T00:00:00Z"), "2026-01-13T00:00:00Z");
}

TEST(CronSchedule, FollowsTheClocksOfItsZone) {
  EXPECT_EQ(next_run("0 9 * * *", "2026-01-01T00:00:00Z", "Asia/Kolkata"), "2026-01-01T03:30:00Z");
  // That night has no half past two.
  EXPECT_EQ(next_run("30 2 * * *", "2026-03-28T12:00:00Z", "Europe/Oslo"), "2026-03-30T00:30:00Z");
}

TEST(CronSchedule, FindsTheLastOfDecadesOfMissedRuns) {
  const Time now = parse_time("2026-01-01T00:00:30Z").value();
  const Time since = parse_time("1990-01-01T00:00:00Z").value();
  EXPECT_EQ(CronSchedule::parse("* * * * *")->last_between(since, now, ""), now - 30s);
  EXPECT_EQ(CronSchedule::parse("* * * * *")->last_between(now - 30s, now, ""), std::nullopt);
}

TEST(CronSchedule, RefusesWhatKubernetesRefuses) {
  for (const char* text : {"* * * *", "60 * * * *", "* * 0 * *", "* * * * 7", "5-1 * * * *", "*/0 * * * *", "a * * * *",
                           "/ * * * *", "- * * * *", "@sometimes", "@every day"}) {
    EXPECT_FALSE(CronSchedule::parse(text)) << text;
  }
}

}  // namespace
}  // namespace fauxlet::fakes
