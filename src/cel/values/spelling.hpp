#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "fauxlet/cel/value.hpp"

namespace fauxlet::cel {

inline constexpr std::int64_t kNanosPerSecond = 1'000'000'000;

/// What `string(value)` gives; for a container, which it does not take, the name of its type.
std::string spell(const Value& value);

// Each of these gives an error value for what is malformed or outside the years 1 to 9999.
Value read_duration(std::string_view text);
Value read_timestamp(std::string_view text);
Value checked_timestamp(Value::Nanos since_epoch);

/// The whole seconds since the epoch, rounded down.
std::int64_t seconds_of(const Value& timestamp);
/// The nanoseconds past those.
std::int64_t nanos_of(const Value& timestamp);

}  // namespace fauxlet::cel
