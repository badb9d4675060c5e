#include <chrono>

#include "src/cel/library/libraries.hpp"
#include "src/cel/library/time_zone.hpp"
#include "src/cel/values/spelling.hpp"

namespace fauxlet::cel {
namespace {

/// The parts of a time, counted from where CEL's accessors count them.
struct Calendar {
  std::int64_t year;
  std::int64_t month;
  std::int64_t date;
  std::int64_t day_of_month;
  std::int64_t day_of_year;
  std::int64_t day_of_week;
  std::int64_t hours;
  std::int64_t minutes;
  std::int64_t seconds;
  std::int64_t milliseconds;
};

Calendar calendar_of(const Value& timestamp, std::int64_t offset) {
  const std::chrono::sys_seconds time{std::chrono::seconds(seconds_of(timestamp) + offset)};
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return {.year = int{date.year()},
          .month = unsigned{date.month()} - 1,
          .date = unsigned{date.day()},
          .day_of_month = unsigned{date.day()} - 1,
          .day_of_year = (day - std::chrono::sys_days(date.year() / 1 / 1)).count(),
          .day_of_week = std::chrono::weekday(day).c_encoding(),
          .hours = clock.hours().count(),
          .minutes = clock.minutes().count(),
          .seconds = clock.seconds().count(),
          .milliseconds = nanos_of(timestamp) / 1'000'000};
}

template <std::int64_t Calendar::* Part>
Value calendar_part(Arguments in) {
  const auto offset = in.size() > 1 ? utc_offset(in[1].text(), seconds_of(in[0])) : 0;
  return offset ? Value::of_int(calendar_of(in[0], *offset).*Part)
                : Value::of_error("unknown time zone " + in[1].text());
}

template <class Unit>
Value whole_units(Arguments in) {
  return Value::of_int(std::chrono::duration_cast<Unit>(std::chrono::nanoseconds(in[0].integer())).count());
}

constexpr std::string_view kOfTimestamp = "timestamp.() int | timestamp.(string) int";
constexpr std::string_view kOfDuration = "duration.() int";

constexpr Function kTimes[] = {
    {"getFullYear", kOfTimestamp, calendar_part<&Calendar::year>},
    {"getMonth", kOfTimestamp, calendar_part<&Calendar::month>},
    {"getDate", kOfTimestamp, calendar_part<&Calendar::date>},
    {"getDayOfMonth", kOfTimestamp, calendar_part<&Calendar::day_of_month>},
    {"getDayOfYear", kOfTimestamp, calendar_part<&Calendar::day_of_year>},
    {"getDayOfWeek", kOfTimestamp, calendar_part<&Calendar::day_of_week>},
    {"getHours", kOfTimestamp, calendar_part<&Calendar::hours>},
    {"getMinutes", kOfTimestamp, calendar_part<&Calendar::minutes>},
    {"getSeconds", kOfTimestamp, calendar_part<&Calendar::seconds>},
    {"getMilliseconds", kOfTimestamp, calendar_part<&Calendar::milliseconds>},
    {"getHours", kOfDuration, whole_units<std::chrono::hours>},
    {"getMinutes", kOfDuration, whole_units<std::chrono::minutes>},
    {"getSeconds", kOfDuration, whole_units<std::chrono::seconds>},
    {"getMilliseconds", kOfDuration, whole_units<std::chrono::milliseconds>},
};

}  // namespace

std::span<const Function> time_functions() { return kTimes; }

}  // namespace fauxlet::cel
