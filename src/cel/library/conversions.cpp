#include <fmt/format.h>

#include <charconv>
#include <optional>

#include "src/cel/library/libraries.hpp"
#include "src/cel/values/spelling.hpp"
#include "src/core/encoding.hpp"

namespace fauxlet::cel {
namespace {

Value unconvertible(std::string_view type) {
  return Value::of_error(fmt::format("type conversion error from 'string' to '{}'", type));
}

template <class Number>
std::optional<Number> read_whole(std::string_view text) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string_view without_plus(std::string_view text) {
  return text.substr(text.starts_with('+') && !text.starts_with("+-") ? 1 : 0);
}

Value to_int(Arguments in) {
  const Value& value = in[0];
  if (value.is(Value::Kind::String)) {
    const auto number = read_whole<std::int64_t>(without_plus(value.text()));
    return number ? Value::of_int(*number) : unconvertible("int");
  }
  if (value.is(Value::Kind::Timestamp)) return Value::of_int(seconds_of(value));
  const bool is_double = value.is(Value::Kind::Double);
  const bool fits = is_double ? value.real() > -0x1p63 && value.real() < 0x1p63
                              : !value.is(Value::Kind::Uint) || value.integer() >= 0;
  if (!fits) return Value::of_error("integer overflow");
  return Value::of_int(is_double ? static_cast<std::int64_t>(value.real()) : value.integer());
}

Value to_uint(Arguments in) {
  const Value& value = in[0];
  if (value.is(Value::Kind::String)) {
    const auto number = read_whole<std::uint64_t>(value.text());
    return number ? Value::of_uint(*number) : unconvertible("uint");
  }
  const bool is_double = value.is(Value::Kind::Double);
  const bool fits =
      is_double ? value.real() >= 0 && value.real() < 0x1p64 : value.is(Value::Kind::Uint) || value.integer() >= 0;
  if (!fits) return Value::of_error("unsigned integer overflow");
  return Value::of_uint(is_double ? static_cast<std::uint64_t>(value.real()) : value.unsigned_integer());
}

Value string_to_double(Arguments in) {
  const auto number = read_whole<double>(without_plus(in[0].text()));
  return number ? Value::of_double(*number) : unconvertible("double");
}

Value string_to_bool(Arguments in) {
  for (const char* word : {"1", "t", "T", "true", "TRUE", "True"}) {
    if (in[0].text() == word) return Value::of_bool(true);
  }
  for (const char* word : {"0", "f", "F", "false", "FALSE", "False"}) {
    if (in[0].text() == word) return Value::of_bool(false);
  }
  return unconvertible("bool");
}

Value bytes_to_string(Arguments in) {
  return is_utf8(in[0].text()) ? Value::of_string(in[0].text())
                               : Value::of_error("invalid UTF-8 in bytes, cannot convert to string");
}

Value unchanged(Arguments in) { return in[0]; }

constexpr Function kConversions[] = {
    {"dyn", "(A) dyn", unchanged, Price::Identity},
    {"type", "(A) type(A)", [](Arguments in) { return Value::of_type(in[0].type_name()); }},
    {"bool", "(bool) bool", unchanged},
    {"bool", "(string) bool", string_to_bool},
    {"int", "(int) int | (uint) int | (double) int | (string) int | (timestamp) int | (duration) int", to_int},
    {"uint", "(uint) uint | (int) uint | (double) uint | (string) uint", to_uint},
    {"double", "(double) double", unchanged},
    {"double", "(int) double", [](Arguments in) { return Value::of_double(static_cast<double>(in[0].integer())); }},
    {"double", "(uint) double",
     [](Arguments in) { return Value::of_double(static_cast<double>(in[0].unsigned_integer())); }},
    {"double", "(string) double", string_to_double},
    {"string", "(string) string", unchanged},
    {"string", "(bytes) string", bytes_to_string, Price::Decode},
    {"string",
     "(bool) string | (int) string | (uint) string | (double) string | (timestamp) string | (duration) string | "
     "(ip) string | (cidr) string",
     [](Arguments in) { return Value::of_string(spell(in[0])); }},
    {"bytes", "(bytes) bytes", unchanged},
    {"bytes", "(string) bytes", [](Arguments in) { return Value::of_bytes(in[0].text()); }, Price::Encode},
    {"duration", "(duration) duration", unchanged},
    {"duration", "(string) duration", [](Arguments in) { return read_duration(in[0].text()); }},
    {"timestamp", "(timestamp) timestamp", unchanged},
    {"timestamp", "(string) timestamp", [](Arguments in) { return read_timestamp(in[0].text()); }},
    {"timestamp", "(int) timestamp",
     [](Arguments in) { return checked_timestamp(Value::Nanos{in[0].integer()} * kNanosPerSecond); }},
};

}  // namespace

std::span<const Function> conversion_functions() { return kConversions; }

}  // namespace fauxlet::cel
