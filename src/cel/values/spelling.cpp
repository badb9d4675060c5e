#include "src/cel/values/spelling.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "fauxlet/core/time.hpp"
#include "src/cel/values/contents.hpp"

namespace fauxlet::cel {
namespace {

constexpr std::int64_t kFirstSecond = -62'135'596'800;
constexpr std::int64_t kLastSecond = 253'402'300'799;

/// As Go's %g: the shortest digits, with an exponent from a million up.
std::string spell_double(double number) {
  if (std::isnan(number)) return "NaN";
  if (std::isinf(number)) return number > 0 ? "+Inf" : "-Inf";
  const double size = std::abs(number);
  const bool plain = size == 0 || (size >= 1e-4 && size < 1e6);
  std::array<char, 40> buffer{};
  const auto written = std::to_chars(buffer.begin(), buffer.end(), number,
                                     plain ? std::chars_format::fixed : std::chars_format::scientific);
  return {buffer.data(), written.ptr};
}

/// ".25" for a quarter of a second; nothing for none.
std::string spell_fraction(std::int64_t nanos) {
  if (nanos == 0) return "";
  std::string digits = fmt::format(".{:09}", nanos);
  digits.erase(digits.find_last_not_of('0') + 1);
  return digits;
}

std::string spell_duration(std::int64_t nanos) {
  return fmt::format("{}{}{}s", nanos < 0 ? "-" : "", std::abs(nanos / kNanosPerSecond),
                     spell_fraction(std::abs(nanos % kNanosPerSecond)));
}

std::string spell_timestamp(const Value& timestamp) {
  const std::chrono::sys_seconds time{std::chrono::seconds(seconds_of(timestamp))};
  const auto day = std::chrono::floor<std::chrono::days>(time);
  const std::chrono::year_month_day date(day);
  const std::chrono::hh_mm_ss clock(time - day);
  return fmt::format("{:04}-{:02}-{:02}T{:02}:{:02}:{:02}{}Z", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()}, clock.hours().count(), clock.minutes().count(), clock.seconds().count(),
                     spell_fraction(nanos_of(timestamp)));
}

}  // namespace

std::string spell(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::Null:
      return "null";
    case Value::Kind::Bool:
      return value.is_true() ? "true" : "false";
    case Value::Kind::Int:
      return std::to_string(value.integer());
    case Value::Kind::Uint:
      return std::to_string(value.unsigned_integer());
    case Value::Kind::Double:
      return spell_double(value.real());
    case Value::Kind::String:
    case Value::Kind::Bytes:
    case Value::Kind::Type:
      return value.text();
    case Value::Kind::Duration:
      return spell_duration(value.integer());
    case Value::Kind::Timestamp:
      return spell_timestamp(value);
    case Value::Kind::Opaque:
      return value.opaque().str();
    default:
      return value.type_name();
  }
}

Value read_duration(std::string_view text) {
  const Result<Duration> duration = parse_duration(text);
  if (!duration) return Value::of_error("type conversion error from 'string' to 'google.protobuf.Duration'");
  return Value::of_duration(duration->count());
}

// parse_time() will not do: its clock spans six centuries, and CEL's a hundred.
Value read_timestamp(std::string_view text) {
  static const RE2 syntax(
      R"((\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:[.,](\d+))?(Z|[+-](?:[01]\d|2[0-4]):[0-5]\d))");
  int year = 0;
  unsigned month = 0;
  unsigned day = 0;
  std::int64_t hour = 0;
  std::int64_t minute = 0;
  std::int64_t second = 0;
  std::string fraction;
  std::string zone;
  const bool matched = RE2::FullMatch(text, syntax, &year, &month, &day, &hour, &minute, &second, &fraction, &zone);
  const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
  if (!matched || !date.ok())
    return Value::of_error("type conversion error from 'string' to 'google.protobuf.Timestamp'");

  if (zone != "Z")
    minute -= (zone[0] == '-' ? -1 : 1) * (std::stoi(zone.substr(1, 2)) * 60 + std::stoi(zone.substr(4)));
  const std::int64_t days = std::chrono::sys_days(date).time_since_epoch().count();
  fraction.resize(9, '0');
  return checked_timestamp(Value::Nanos{((days * 24 + hour) * 60 + minute) * 60 + second} * kNanosPerSecond +
                           std::stoi(fraction));
}

Value checked_timestamp(Value::Nanos since_epoch) {
  const bool in_range = since_epoch >= Value::Nanos{kFirstSecond} * kNanosPerSecond &&
                        since_epoch < Value::Nanos{kLastSecond + 1} * kNanosPerSecond;
  return in_range ? Value::of_timestamp(since_epoch) : Value::of_error("timestamp overflow");
}

std::int64_t seconds_of(const Value& timestamp) {
  return static_cast<std::int64_t>((timestamp.timestamp() - nanos_of(timestamp)) / kNanosPerSecond);
}

std::int64_t nanos_of(const Value& timestamp) {
  return static_cast<std::int64_t>((timestamp.timestamp() % kNanosPerSecond + kNanosPerSecond) % kNanosPerSecond);
}

}  // namespace fauxlet::cel
