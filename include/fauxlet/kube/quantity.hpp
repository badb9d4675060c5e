#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

#include "fauxlet/core/json.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::kube {

/// An amount such as "500m" or "16Gi": exact to a billionth, rounded away from zero beyond that, and saturating
/// at 10^28.
class Quantity {
 public:
  enum class Format : std::uint8_t { Decimal, Binary, Exponent };
  __extension__ using Nanos = __int128;

  Quantity() = default;
  explicit Quantity(std::int64_t units, Format format = Format::Decimal);
  static Quantity from_milli(std::int64_t thousandths);
  static Quantity from_nanos(Nanos billionths, Format format);

  static Result<Quantity> parse(std::string_view text);
  /// Takes a string or a number.
  static Result<Quantity> from_json(const Json& value);
  /// For a field that the API server has validated; a missing one is zero.
  static Quantity of(const Json& value);

  /// The canonical spelling: "1.5Gi" becomes "1536Mi".
  std::string str() const;
  Format format() const { return format_; }
  Nanos nanos() const { return nanos_; }
  /// Both round away from zero and saturate.
  std::int64_t value() const;
  std::int64_t milli_value() const;
  double approximate() const;
  bool is_zero() const { return nanos_ == 0; }
  bool is_integer() const;

  /// A sum keeps the format of its left side, unless that is zero.
  Quantity& operator+=(const Quantity& other);
  Quantity& operator-=(const Quantity& other);
  friend Quantity operator+(Quantity left, const Quantity& right) { return left += right; }
  friend Quantity operator-(Quantity left, const Quantity& right) { return left -= right; }
  bool operator==(const Quantity& other) const { return nanos_ == other.nanos_; }
  std::strong_ordering operator<=>(const Quantity& other) const { return nanos_ <=> other.nanos_; }

 private:
  Nanos nanos_ = 0;
  Format format_ = Format::Decimal;
};

}  // namespace fauxlet::kube
