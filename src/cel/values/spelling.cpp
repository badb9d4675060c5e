#include "src/cel/values/spelling.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <cmath>

#include "fauxlet/core/time.hpp"
#include "src/cel/values/contents.hpp"
#include "src/core/rfc3339.hpp"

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
  const absl::Time time = absl::FromUnixSeconds(seconds_of(timestamp)) + absl::Nanoseconds(nanos_of(timestamp));
  return absl::FormatTime("%E4Y-%m-%dT%H:%M:%E*SZ", time, absl::UTCTimeZone());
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

Value read_timestamp(std::string_view text) {
  const std::optional<absl::Time> time = parse_rfc3339(text);
  if (!time) return Value::of_error("type conversion error from 'string' to 'google.protobuf.Timestamp'");
  const timespec parts = absl::ToTimespec(*time);
  return checked_timestamp(Value::Nanos{parts.tv_sec} * kNanosPerSecond + parts.tv_nsec);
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
