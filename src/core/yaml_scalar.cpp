#include "src/core/yaml_scalar.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <limits>
#include <optional>
#include <string>

namespace fauxlet {
namespace {

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, text) != words.end();
}

std::optional<std::int64_t> as_yaml_integer(std::string_view digits, bool negative) {
  int base = 10;
  if (digits.size() > 1 && digits.front() == '0') {
    const char marker = static_cast<char>(digits[1] | 0x20);
    base = marker == 'x' ? 16 : marker == 'b' ? 2 : 8;
    if (base != 8 || marker == 'o') digits.remove_prefix(2);
  }
  std::uint64_t magnitude = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), magnitude, base);
  const std::uint64_t limit = std::uint64_t{std::numeric_limits<std::int64_t>::max()} + (negative ? 1 : 0);
  if (failure != std::errc() || end != digits.end() || magnitude > limit) return std::nullopt;
  return static_cast<std::int64_t>(negative ? 0 - magnitude : magnitude);
}

std::optional<Json> as_yaml_number(std::string_view text) {
  std::string plain(text);
  std::erase(plain, '_');
  std::string_view digits = plain;
  const bool negative = digits.starts_with('-');
  if (negative || digits.starts_with('+')) digits.remove_prefix(1);
  if (digits.empty() || (digits.front() != '.' && (digits.front() < '0' || digits.front() > '9'))) return std::nullopt;

  if (const auto integer = as_yaml_integer(digits, negative)) return *integer;
  double real = 0;
  const auto [end, failure] = std::from_chars(digits.begin(), digits.end(), real);
  if (failure != std::errc() || end != digits.end()) return std::nullopt;
  if (negative) real = -real;
  // kubectl sends JSON, in which 2.0 is written as 2.
  if (real == std::trunc(real) && std::abs(real) < 0x1p63) return static_cast<std::int64_t>(real);
  return real;
}

}  // namespace

Json resolve_plain_scalar(std::string_view text) {
  if (text.size() <= 5) {
    if (is_one_of(text, {"", "~", "null", "Null", "NULL"})) return nullptr;
    if (is_one_of(text, {"true", "True", "TRUE", "y", "Y", "yes", "Yes", "YES", "on", "On", "ON"})) return true;
    if (is_one_of(text, {"false", "False", "FALSE", "n", "N", "no", "No", "NO", "off", "Off", "OFF"})) return false;
  }
  if (std::string_view("+-.0123456789").find(text.front()) != std::string_view::npos) {
    if (auto number = as_yaml_number(text)) return *std::move(number);
  }
  return text;
}

}  // namespace fauxlet
