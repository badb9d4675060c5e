#pragma once

#include <absl/time/time.h>

#include <optional>
#include <string_view>

namespace fauxlet {

/// Reads a time as Go's `time.RFC3339` does. Unlike `Time`, the result spans all years of four digits.
std::optional<absl::Time> parse_rfc3339(std::string_view text);

}  // namespace fauxlet
