#include "fauxlet/kube/quantity.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include "fauxlet/core/text.hpp"

namespace fauxlet::kube {
namespace {

using Nanos = Quantity::Nanos;
using Format = Quantity::Format;

constexpr Nanos kBillion = 1'000'000'000;
constexpr Nanos kLargest = kBillion * kBillion * kBillion * kBillion * 10;
constexpr std::int64_t kLargestInteger = std::numeric_limits<std::int64_t>::max();
/// From 10^-9 up, in steps of a thousand.
constexpr std::array<std::string_view, 10> kDecimalSuffixes = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
constexpr std::array<std::string_view, 7> kBinarySuffixes = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};

struct Scale {
  Format format = Format::Decimal;
  std::int64_t tens = 0;
  std::int64_t kibis = 0;
};

std::optional<Scale> scale_of(std::string_view suffix) {
  if (const auto* found = std::ranges::find(kDecimalSuffixes, suffix); found != kDecimalSuffixes.end()) {
    return Scale{.tens = (found - kDecimalSuffixes.begin()) * 3 - 9};
  }
  if (const auto* found = std::ranges::find(kBinarySuffixes, suffix); found != kBinarySuffixes.end()) {
    return Scale{.format = Format::Binary, .kibis = found - kBinarySuffixes.begin()};
  }
  if (suffix.front() != 'e' && suffix.front() != 'E') return std::nullopt;
  const auto exponent = parse_integer(suffix.substr(suffix.substr(1).starts_with('+') ? 2 : 1));
  if (!exponent) return std::nullopt;
  return Scale{.format = Format::Exponent, .tens = std::clamp<std::int64_t>(*exponent, -1'000'000'000, 1'000'000'000)};
}

/// Multiplies a number written in decimal digits.
void multiply_digits(std::string& digits, int factor) {
  int carry = 0;
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit) {
    carry += (*digit - '0') * factor;
    *digit = static_cast<char>('0' + carry % 10);
    carry /= 10;
  }
  if (carry > 0) digits.insert(0, std::to_string(carry));
}

/// `digits` times ten to the `tens`, rounded up.
Nanos magnitude_of(std::string_view digits, std::int64_t tens) {
  const auto dropped = static_cast<std::size_t>(std::clamp<std::int64_t>(-tens, 0, std::ssize(digits)));
  Nanos magnitude = 0;
  for (const char digit : digits.substr(0, digits.size() - dropped)) {
    magnitude = std::min(kLargest, magnitude * 10 + (digit - '0'));
  }
  for (; tens > 0 && magnitude > 0 && magnitude < kLargest; --tens) magnitude *= 10;
  const bool inexact = digits.find_first_not_of('0', digits.size() - dropped) != std::string_view::npos;
  return magnitude + (inexact ? 1 : 0);
}

std::int64_t divide_away_from_zero(Nanos amount, Nanos unit) {
  const Nanos rounded = (amount + (amount < 0 ? 1 - unit : unit - 1)) / unit;
  return static_cast<std::int64_t>(std::clamp<Nanos>(rounded, -Nanos{kLargestInteger} - 1, kLargestInteger));
}

}  // namespace

Quantity::Quantity(std::int64_t units, Format format) : nanos_(units * kBillion), format_(format) {}

Quantity Quantity::from_milli(std::int64_t thousandths) {
  return from_nanos(thousandths * Nanos{1'000'000}, Format::Decimal);
}

Quantity Quantity::from_nanos(Nanos billionths, Format format) {
  Quantity made(0, format);
  made.nanos_ = std::clamp(billionths, -kLargest, kLargest);
  return made;
}

Result<Quantity> Quantity::parse(std::string_view text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  const std::string_view number = text.substr(0, text.find_first_not_of("0123456789."));
  const std::string_view suffix = text.substr(number.size());
  const std::size_t point = number.find('.');
  if (text.empty() || point != number.rfind('.') ||
      suffix.find_first_not_of("eEinumkKMGTP+-0123456789") != suffix.npos) {
    return Error{"quantities must match the regular expression '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"};
  }
  const std::optional<Scale> scale = scale_of(suffix);
  if (!scale) return Error{"unable to parse quantity's suffix"};

  std::string digits(number);
  std::erase(digits, '.');
  for (std::int64_t i = 0; i < scale->kibis; ++i) multiply_digits(digits, 1024);
  const auto decimals = static_cast<std::int64_t>(point == std::string_view::npos ? 0 : number.size() - point - 1);
  Nanos magnitude = magnitude_of(digits, scale->tens + 9 - decimals);
  if (scale->format == Format::Binary) magnitude = std::min(magnitude, kLargestInteger * kBillion);
  return from_nanos(negative ? -magnitude : magnitude, scale->format);
}

Result<Quantity> Quantity::from_json(const Json& value) {
  if (value.is_int()) return Quantity(value.integer());
  return parse(value.is_number() ? value.dump() : std::string(trim(value.str())));
}

Quantity Quantity::of(const Json& value) {
  return value.is_null() ? Quantity() : from_json(value).value_or(Quantity());
}

std::string Quantity::str() const {
  if (is_zero()) return "0";
  const Nanos units = nanos_ / kBillion;
  if (format_ == Format::Binary && is_integer() && (units >= 1024 || units <= -1024)) {
    Nanos mantissa = units;
    std::size_t step = 0;
    for (; mantissa % 1024 == 0 && step + 1 < kBinarySuffixes.size(); ++step) mantissa /= 1024;
    return fmt::format("{}{}", mantissa, kBinarySuffixes[step]);
  }
  Nanos mantissa = nanos_;
  std::size_t step = 0;
  for (; mantissa % 1000 == 0 && (format_ == Format::Exponent || step + 1 < kDecimalSuffixes.size()); ++step) {
    mantissa /= 1000;
  }
  if (format_ != Format::Exponent) return fmt::format("{}{}", mantissa, kDecimalSuffixes[step]);
  const int exponent = static_cast<int>(step) * 3 - 9;
  return exponent == 0 ? fmt::format("{}", mantissa) : fmt::format("{}e{}", mantissa, exponent);
}

std::int64_t Quantity::value() const { return divide_away_from_zero(nanos_, kBillion); }

std::int64_t Quantity::milli_value() const { return divide_away_from_zero(nanos_, 1'000'000); }

double Quantity::approximate() const { return static_cast<double>(static_cast<long double>(nanos_) / 1e9L); }

bool Quantity::is_integer() const { return nanos_ % kBillion == 0; }

Quantity& Quantity::operator+=(const Quantity& other) {
  return *this = from_nanos(nanos_ + other.nanos_, is_zero() ? other.format_ : format_);
}

Quantity& Quantity::operator-=(const Quantity& other) { return *this += from_nanos(-other.nanos_, other.format_); }

}  // namespace fauxlet::kube
