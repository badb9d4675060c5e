#pragma once

#include <optional>
#include <span>

#include "sim/clock/tracer/clock_patch.hpp"
#include "sim/clock/tracer/proc.hpp"

namespace fauxlet::sim::tracer {

/// A system call that waits, and can be given a time-out.
struct WaitingCall {
  enum class Unit : std::uint8_t { Milliseconds, Timespec, Timeval };

  long number;
  /// Which argument holds the time-out.
  std::size_t timeout;
  Unit unit;
  /// What it returns when that ends.
  long result;
};

std::span<const WaitingCall> waiting_calls();

/// One call that waits with a time-out. The kernel is given a call that waits without one, and the thread is
/// interrupted when the virtual clock reaches the deadline.
class TimedWait {
 public:
  /// None if the call has no time-out, one of next to no length, or one that the kernel will refuse.
  static std::optional<TimedWait> read(const Call& call, const Memory& memory, const Clocks& clocks);

  const Call& call() const { return call_; }
  Time deadline() const { return deadline_; }
  /// Whether it is one of the brief waits after which Go's runtime asks a running thread once more to stop.
  bool is_brief() const { return brief_; }
  /// Whether this is the same as a wait that a signal has interrupted, and that the kernel begins again.
  bool resumes(const TimedWait& earlier) const { return call_ == earlier.call_; }
  Call endless_call() const;

  /// Leaves in the caller's memory what a time-out would, and gives the call's result.
  long time_out(pid_t process, const Memory& memory) const;
  /// Tells the caller how much time was left, if the call does that.
  void end_early(const Memory& memory, Time now, bool by_signal) const;

 private:
  TimedWait(const Call& call, const WaitingCall& kind) : call_(call), kind_(&kind) {}

  Call call_;
  const WaitingCall* kind_;
  Time deadline_;
  bool brief_ = false;
};

/// The name of a call whose time-out the kernel counts in real time; null for any other.
const char* real_time_wait(const Call& call);

}  // namespace fauxlet::sim::tracer
