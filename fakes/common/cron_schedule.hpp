#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes {

/// When a CronJob is due: five fields, a word such as `@daily`, or `@every` and a duration.
class CronSchedule {
 public:
  /// An error is worded as the API server words it.
  static Result<CronSchedule> parse(std::string_view text);

  /// The first due time after `moment` on the clocks of a known `zone`. None if five years hold none.
  std::optional<Time> next_after(Time moment, const std::string& zone) const;
  /// The last due time in (`since`, `until`].
  std::optional<Time> last_between(Time since, Time until, const std::string& zone) const;

  struct Column {
    std::bitset<60> values;
    /// Whether it was written as a wildcard, which decides how the two columns of days combine.
    bool any = false;
  };

 private:
  bool takes_day(std::chrono::sys_days day) const;

  Column minutes_;
  Column hours_;
  Column days_;
  Column months_;
  Column weekdays_;
  /// Zero unless it is an `@every`.
  Duration period_{};
};

/// True for a name of the system's zoneinfo, such as "Europe/Oslo".
bool is_time_zone(const std::string& name);

/// RFC 3339 on the clocks of a known zone, which is UTC if it is empty.
std::string format_time_in(Time time, const std::string& zone);

}  // namespace fauxlet::fakes
