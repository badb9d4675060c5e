#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace fauxlet::cel {

/// The seconds that a zone is ahead of UTC at a moment. `zone` is an offset such as "-02:30", or a name in the
/// system's zoneinfo such as "Europe/Oslo". Nothing if it is neither.
std::optional<std::int64_t> utc_offset(const std::string& zone, std::int64_t unix_seconds);

}  // namespace fauxlet::cel
