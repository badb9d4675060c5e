#pragma once

#include <algorithm>
#include <cmath>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>

#include "fauxlet/cel/type.hpp"
#include "src/cel/library/overload.hpp"
#include "src/cel/syntax/expr.hpp"

namespace fauxlet::cel {

/// A cost or a size, which saturates at kUnbounded.
struct Amount {
  std::uint64_t value = 0;

  constexpr Amount(std::uint64_t number = 0) : value(number) {}

  friend Amount operator+(Amount left, Amount right) {
    return right.value > kUnbounded - left.value ? kUnbounded : left.value + right.value;
  }
  friend Amount operator*(Amount left, Amount right) {
    return right.value != 0 && left.value > kUnbounded / right.value ? kUnbounded : left.value * right.value;
  }
  auto operator<=>(const Amount&) const = default;

  /// Rounded up.
  Amount scaled(double factor) const {
    const double product = std::ceil(static_cast<double>(value) * factor);
    return product >= 0x1p64 ? kUnbounded : static_cast<std::uint64_t>(product);
  }
};

inline constexpr std::uint64_t kListCost = 10;
inline constexpr std::uint64_t kMapCost = 30;

struct SizeRange {
  Amount min = 0;
  Amount max = kUnbounded;

  SizeRange joined(const SizeRange& other) const { return {std::min(min, other.min), std::max(max, other.max)}; }
};

/// What the estimator knows of a call's argument.
struct ArgumentEstimate {
  Type type;
  SizeRange size;
  /// Of a list's items, which counts only if a variable's type declares it.
  SizeRange item_size;
  std::optional<std::int64_t> literal;
};

struct CallEstimate {
  Amount cost;
  std::optional<SizeRange> size = std::nullopt;
};

/// What Kubernetes's expansion of a loop costs around the user's own expressions.
struct LoopOverhead {
  Amount once;
  Amount per_step;
};

LoopOverhead overhead_of(Expr::Loop loop);

// Neither counts the cost of the arguments themselves.
CallEstimate estimate_call(const Overload& overload, std::span<const ArgumentEstimate> arguments);
Amount actual_call_cost(Price price, Arguments arguments, const Value& result);

}  // namespace fauxlet::cel
