#include "fakes/common/cron_schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "fauxlet/core/text.hpp"
#include "src/cel/library/time_zone.hpp"

namespace fauxlet::fakes {
namespace {

namespace chrono = std::chrono;

struct ColumnBounds {
  std::int64_t least;
  std::int64_t most;
  /// The names of the values from `least` on.
  std::string_view names = {};
};

constexpr std::pair<std::string_view, std::string_view> kScheduleWords[] = {
    {"@yearly", "0 0 1 1 *"}, {"@annually", "0 0 1 1 *"}, {"@monthly", "0 0 1 * *"}, {"@weekly", "0 0 * * 0"},
    {"@daily", "0 0 * * *"},  {"@midnight", "0 0 * * *"}, {"@hourly", "0 * * * *"},
};

Result<std::int64_t> read_cron_value(const std::string& text, const ColumnBounds& bounds) {
  const std::vector<std::string> names = split(bounds.names, ' ');
  if (const auto named = std::ranges::find(names, to_lower(text)); named != names.end())
    return bounds.least + (named - names.begin());
  if (const auto number = parse_integer(text); number && *number >= 0) return *number;
  return Error{fmt::format("failed to parse int from {}: strconv.Atoi: parsing {}: invalid syntax", text, quote(text))};
}

/// Reads "*", "5" or "1-5", each perhaps with a step such as "/2".
Result<> add_cron_range(CronSchedule::Column& column, const std::string& text, const ColumnBounds& bounds) {
  const std::vector<std::string> parts = split(text, '/');
  const std::vector<std::string> ends = parts.front().empty() ? std::vector{std::string()} : split(parts.front(), '-');
  if (parts.size() > 2) return Error{"too many slashes: " + text};
  if (ends.size() > 2) return Error{"too many hyphens: " + text};
  const bool any = ends.front() == "*" || ends.front() == "?";
  const bool is_open = any || (ends.size() == 1 && parts.size() == 2);
  const Result<std::int64_t> first = any ? bounds.least : read_cron_value(ends.front(), bounds);
  const Result<std::int64_t> last = is_open ? bounds.most : read_cron_value(ends.back(), bounds);
  const Result<std::int64_t> step = parts.size() == 1 ? std::int64_t{1} : read_cron_value(parts.back(), {});
  for (const Result<std::int64_t>* number : {&first, &last, &step}) {
    if (!*number) return number->error();
  }
  if (*first < bounds.least)
    return Error{fmt::format("beginning of range ({}) below minimum ({}): {}", *first, bounds.least, text)};
  if (*last > bounds.most)
    return Error{fmt::format("end of range ({}) above maximum ({}): {}", *last, bounds.most, text)};
  if (*first > *last)
    return Error{fmt::format("beginning of range ({}) beyond end of range ({}): {}", *first, *last, text)};
  if (*step == 0) return Error{"step of range should be a positive number: " + text};
  for (std::int64_t value = *first; value <= *last; ++value) {
    if ((value - *first) % *step == 0) column.values.set(static_cast<std::size_t>(value));
  }
  column.any = column.any || (any && *step == 1);
  return {};
}

Duration zone_offset(const std::string& zone, Time moment) {
  return chrono::seconds(cel::utc_offset(zone, moment.time_since_epoch() / 1s).value_or(0));
}

}  // namespace

Result<CronSchedule> CronSchedule::parse(std::string_view text) {
  CronSchedule schedule;
  if (constexpr std::string_view kEvery = "@every "; text.starts_with(kEvery)) {
    const Result<Duration> period = parse_duration(text.substr(kEvery.size()));
    if (!period) return Error{fmt::format("failed to parse duration {}: {}", text, period.error().message)};
    schedule.period_ = std::max<Duration>(chrono::floor<chrono::seconds>(*period), 1s);
    return schedule;
  }
  for (const auto& [word, meaning] : kScheduleWords) {
    if (text == word) return parse(meaning);
  }
  if (text.starts_with('@')) return Error{fmt::format("unrecognized descriptor: {}", text)};

  std::vector<std::string> fields = split(replace_all(replace_all(text, "\t", " "), "\n", " "), ' ');
  std::erase(fields, "");
  const std::pair<Column*, ColumnBounds> columns[] = {
      {&schedule.minutes_, {0, 59}},
      {&schedule.hours_, {0, 23}},
      {&schedule.days_, {1, 31}},
      {&schedule.months_, {1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"}},
      {&schedule.weekdays_, {0, 6, "sun mon tue wed thu fri sat"}}};
  if (fields.size() != std::size(columns))
    return Error{fmt::format("expected exactly 5 fields, found {}: [{}]", fields.size(), join(fields, " "))};
  for (std::size_t i = 0; i < fields.size(); ++i) {
    for (const std::string& range : split(fields[i], ',')) {
      if (range.empty()) continue;
      if (const Result<> added = add_cron_range(*columns[i].first, range, columns[i].second); !added)
        return added.error();
    }
  }
  return schedule;
}

bool CronSchedule::takes_day(chrono::sys_days day) const {
  const chrono::year_month_day date(day);
  if (!months_.values[static_cast<unsigned>(date.month())]) return false;
  const bool by_date = days_.values[static_cast<unsigned>(date.day())];
  const bool by_weekday = weekdays_.values[chrono::weekday(day).c_encoding()];
  return days_.any || weekdays_.any ? by_date && by_weekday : by_date || by_weekday;
}

std::optional<Time> CronSchedule::next_after(Time moment, const std::string& zone) const {
  if (period_ > 0s) return chrono::floor<chrono::seconds>(moment) + period_;
  const Time limit = moment + chrono::years(5);
  for (Time next = chrono::floor<chrono::minutes>(moment) + 1min; next < limit;) {
    const Time local = next + zone_offset(zone, next);
    const chrono::sys_days day = chrono::floor<chrono::days>(local);
    const Duration into_day = local - day;
    if (!takes_day(day) || !hours_.values[static_cast<std::size_t>(into_day / 1h)]) {
      // An hour is the longest step that cannot pass over a due time when the clocks change.
      next += 1h - into_day % 1h;
    } else if (minutes_.values[static_cast<std::size_t>(into_day % 1h / 1min)]) {
      return next;
    } else {
      next += 1min;
    }
  }
  return std::nullopt;
}

std::optional<Time> CronSchedule::last_between(Time since, Time until, const std::string& zone) const {
  if (period_ > 0s) return until - since < period_ ? std::nullopt : std::optional(until - (until - since) % period_);
  // The search looks ever further back, so that its cost does not grow with the number of runs that were missed.
  for (Duration reach = 1min;; reach *= 2) {
    const bool is_whole = reach >= (until - since) / 2;
    std::optional<Time> last;
    for (auto next = next_after(is_whole ? since : until - reach, zone); next && *next <= until;
         next = next_after(*next, zone)) {
      last = next;
    }
    if (last || is_whole) return last;
  }
}

bool is_time_zone(const std::string& name) {
  return !name.empty() && !contains(name, ":") && cel::utc_offset(name, 0).has_value();
}

std::string format_time_in(Time time, const std::string& zone) {
  const Duration offset = zone_offset(zone, time);
  std::string text = format_time(time + offset);
  if (offset == 0s) return text;
  text.pop_back();
  return fmt::format("{}{}{:02}:{:02}", text, offset < 0s ? '-' : '+', chrono::abs(offset) / 1h,
                     chrono::abs(offset) % 1h / 1min);
}

}  // namespace fauxlet::fakes
