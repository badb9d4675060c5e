#include "fauxlet/core/time.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/core/rfc3339.hpp"

namespace fauxlet {
namespace {

std::string_view take_while(std::string_view& text, std::string_view allowed) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(allowed));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<Duration> unit_named(std::string_view name) {
  if (name == "ns") return 1ns;
  if (name == "us" || name == "µs" || name == "μs") return 1us;
  if (name == "ms") return 1ms;
  if (name == "s") return 1s;
  if (name == "m") return 1min;
  if (name == "h") return 1h;
  return std::nullopt;
}

/// `amount` in `unit`s, without trailing zeros.
std::string in_units(std::uint64_t amount, std::uint64_t unit) {
  if (amount % unit == 0) return std::to_string(amount / unit);
  std::string fraction = std::to_string(unit + amount % unit).substr(1);
  fraction.erase(fraction.find_last_not_of('0') + 1);
  return fmt::format("{}.{}", amount / unit, fraction);
}

std::string date_and_clock(Time time) {
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(std::chrono::floor<std::chrono::seconds>(time) - day);
  std::string text = "0000-00-00T00:00:00";
  const auto put = [&text](std::size_t last, std::int64_t number) {
    for (; number > 0; number /= 10) text[last--] = static_cast<char>('0' + number % 10);
  };
  put(3, static_cast<int>(date.year()));
  put(6, static_cast<unsigned>(date.month()));
  put(9, static_cast<unsigned>(date.day()));
  put(12, clock.hours().count());
  put(15, clock.minutes().count());
  put(18, clock.seconds().count());
  return text;
}

/// True if `text` is `shape` with a digit for each 0.
bool has_shape(std::string_view text, std::string_view shape) {
  return std::ranges::equal(text, shape,
                            [](char c, char form) { return form == '0' ? c >= '0' && c <= '9' : c == form; });
}

}  // namespace

Result<Duration> parse_duration(std::string_view text) {
  const auto invalid = [text] {
    return Error{fmt::format("{} is not a duration such as 500ms or 1m30s", quote(text))};
  };
  std::string_view rest = text;
  const bool negative = rest.starts_with('-');
  if (negative || rest.starts_with('+')) rest.remove_prefix(1);
  if (rest == "0") return Duration();
  if (rest.empty()) return invalid();

  long double nanos = 0;
  while (!rest.empty()) {
    const std::string_view number = take_while(rest, "0123456789.");
    const std::string_view name = rest.substr(0, rest.find_first_of("0123456789."));
    rest.remove_prefix(name.size());
    long double amount = 0;
    const auto [end, failure] = std::from_chars(number.begin(), number.end(), amount, std::chars_format::fixed);
    const auto unit = unit_named(name);
    if (failure != std::errc() || end != number.end() || !unit) return invalid();
    nanos += amount * static_cast<long double>(unit->count());
  }
  if (nanos > static_cast<long double>(Duration::max().count()))
    return Error{fmt::format("{} is too long", quote(text))};
  const Duration length(std::llround(nanos));
  return negative ? -length : length;
}

std::string format_duration(Duration duration) {
  if (duration == 0s) return "0s";
  const auto raw = static_cast<std::uint64_t>(duration.count());
  const std::uint64_t nanos = duration < 0s ? 0 - raw : raw;
  std::string text = duration < 0s ? "-" : "";
  constexpr std::uint64_t kMicro = 1000, kMilli = 1000 * kMicro, kSecond = 1000 * kMilli, kMinute = 60 * kSecond;
  if (nanos < kMicro) return text + in_units(nanos, 1) + "ns";
  if (nanos < kMilli) return text + in_units(nanos, kMicro) + "µs";
  if (nanos < kSecond) return text + in_units(nanos, kMilli) + "ms";
  const std::uint64_t minutes = nanos / kMinute;
  if (minutes >= 60) text += fmt::format("{}h", minutes / 60);
  if (minutes > 0) text += fmt::format("{}m", minutes % 60);
  return text + in_units(nanos % kMinute, kSecond) + "s";
}

Duration from_seconds(std::int64_t seconds) {
  constexpr std::int64_t kCentury = 100LL * 365 * 24 * 3600;
  return std::chrono::seconds(std::clamp(seconds, -kCentury, kCentury));
}

std::string format_time(Time time) { return date_and_clock(time) + "Z"; }

std::string format_micro_time(Time time) {
  const Duration fraction = time - std::chrono::floor<std::chrono::seconds>(time);
  return fmt::format("{}.{:06}Z", date_and_clock(time), fraction / 1us);
}

std::optional<absl::Time> parse_rfc3339(std::string_view text) {
  // Abseil also takes spaces, short fields, leap seconds and "z", none of which Go does.
  const auto ends_in = [text](std::string_view shape) {
    return has_shape(text.substr(text.size() - shape.size()), shape);
  };
  if (!has_shape(text.substr(0, 19), "0000-00-00T00:00:00") || text[17] > '5') return std::nullopt;
  if (!ends_in("Z") && !ends_in("+00:00") && !ends_in("-00:00")) return std::nullopt;
  absl::Time time;
  if (!absl::ParseTime(absl::RFC3339_full, replace_all(text, ",", "."), &time, nullptr)) return std::nullopt;
  return time;
}

std::optional<Time> parse_time(std::string_view text) {
  // Most times that are read in a row are of the same second.
  thread_local std::pair<std::string, std::optional<absl::Time>> last;
  if (last.first != text) last = {std::string(text), parse_rfc3339(text)};
  const std::optional<absl::Time> time = last.second;
  if (!time) return std::nullopt;
  constexpr Time kEarliest = std::chrono::sys_days(std::chrono::year(1900) / 1 / 1);
  constexpr Time kLatest = std::chrono::sys_days(std::chrono::year(2150) / 1 / 1);
  return std::clamp(Time(Duration(absl::ToUnixNanos(*time))), kEarliest, kLatest);
}

}  // namespace fauxlet
