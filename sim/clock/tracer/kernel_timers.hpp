#pragma once

#include <map>
#include <optional>
#include <utility>

#include "sim/clock/tracer/clock_patch.hpp"
#include "sim/clock/tracer/proc.hpp"

namespace fauxlet::sim::tracer {

/// Keeps, in the kernel's place, the timers that one process sets: its alarm, its POSIX timers and its timer
/// descriptors. Those that count processor time are left to the kernel.
class KernelTimers {
 public:
  explicit KernelTimers(pid_t process) : process_(process) {}

  /// Carries out a call that sets or reads a timer or reads a clock, and gives its result. None leaves it to the
  /// kernel.
  std::optional<long> answer(const Call& call, const Memory& memory, const Clocks& clocks);
  /// `Time::max()` if none is set.
  Time next() const;
  void fire_due(Time now);
  /// An exec deletes the POSIX timers.
  void note_exec();

 private:
  enum class Kind : std::uint8_t { Alarm, Posix, Descriptor };
  using Key = std::pair<Kind, int>;

  struct Setting {
    Duration left{};
    Duration interval{};
  };
  struct Armed {
    Time due;
    Duration interval;
  };

  Setting setting_of(Key key, Time now) const;
  /// Counts `left` from `origin`; zero disarms.
  void set(Key key, Setting setting, Time origin);
  std::optional<long> answer_interval_timer(const Call& call, const Memory& memory, Time now);
  std::optional<long> answer_timer(Kind kind, bool sets, const Call& call, const Memory& memory, const Clocks& clocks);
  /// The ID of the timer's clock; none if there is no such timer.
  std::optional<std::uint64_t> clock_of(Key key) const;
  /// False if the timer is gone.
  bool fire(Key key, std::uint64_t times) const;

  pid_t process_;
  std::map<Key, Armed> armed_;
};

/// Whether this kernel offers what KernelTimers needs.
bool can_fire_timer_descriptors();

}  // namespace fauxlet::sim::tracer
