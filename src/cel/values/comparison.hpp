#pragma once

#include <compare>
#include <cstdint>
#include <optional>

#include "fauxlet/cel/value.hpp"

namespace fauxlet::cel {

/// CEL's equality: numbers compare by value whatever their types, and other unlike types are unequal.
bool equal(const Value& left, const Value& right);

/// Nothing if the types have no order; unordered if one side is NaN.
std::optional<std::partial_ordering> compare(const Value& left, const Value& right);

bool is_number(const Value& value);

/// What `size()` returns, and 1 for a value that has no size.
std::uint64_t size_of(const Value& value);

}  // namespace fauxlet::cel
