#include "src/cel/library/time_zone.hpp"

#include <absl/time/time.h>
#include <re2/re2.h>

namespace fauxlet::cel {

std::optional<std::int64_t> utc_offset(const std::string& zone, std::int64_t unix_seconds) {
  static const RE2 fixed(R"([-+]?(\d\d?):(\d\d?))");
  // Without dots or a leading slash, a name cannot lead out of the system's folder of zones.
  static const RE2 named(R"([\w+-]+(/[\w+-]+)*)");
  if (zone.empty()) return 0;
  std::int64_t hours = 0;
  std::int64_t minutes = 0;
  if (RE2::FullMatch(zone, fixed, &hours, &minutes)) return (zone[0] == '-' ? -60 : 60) * (hours * 60 + minutes);
  absl::TimeZone found;
  if (!RE2::FullMatch(zone, named) || !absl::LoadTimeZone(zone, &found)) return std::nullopt;
  return found.At(absl::FromUnixSeconds(unix_seconds)).offset;
}

}  // namespace fauxlet::cel
