#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet {

using namespace std::chrono_literals;

using Duration = std::chrono::nanoseconds;
using Time = std::chrono::time_point<std::chrono::system_clock, Duration>;

/// Go's syntax: "500ms", "1m30s", "-1.5h".
Result<Duration> parse_duration(std::string_view text);
/// As Go prints it: "20s", "1m20s", "5m0s".
std::string format_duration(Duration duration);
/// For a count of seconds from a user. Saturates at a century, so that adding it to a time cannot overflow.
Duration from_seconds(std::int64_t seconds);

/// RFC 3339 in whole seconds, as Kubernetes writes a timestamp.
std::string format_time(Time time);
/// RFC 3339 with microseconds, as in Leases and Events.
std::string format_micro_time(Time time);
/// RFC 3339. Dates saturate at 1900 and 2150, so that arithmetic on them cannot overflow.
std::optional<Time> parse_time(std::string_view text);

}  // namespace fauxlet
