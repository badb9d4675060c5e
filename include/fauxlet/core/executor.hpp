#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/random.hpp"
#include "fauxlet/core/subscription.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet {

/// Why a timer is set. A real executor ignores this; a simulation learns from it when a cluster is at rest.
enum class Wait : std::uint8_t {
  /// A message on its way: about a millisecond. No expectation is judged while one is pending.
  Transit,
  /// Work that is under way and will end by itself within a second or two, such as starting a container.
  /// No count or negation is judged while one is pending, so it must never repeat without end.
  Work,
  /// A delay that users know: a grace period, a time-out, a toleration's seconds.
  Deadline,
  /// A back-off before trying again what failed, a container's restart included.
  Retry,
  /// A poll that repeats for ever.
  Periodic,
};

using Callback = std::function<void()>;
/// Active until it fires; dropping it cancels it.
using Timer = Subscription;

/// The seam for time, tasks and randomness. Each component has its own, and all of a component's code runs on
/// it, one turn at a time. When the component ends, nothing that it queued runs any more.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual Time now() const = 0;
  virtual Random& random() = 0;

  /// Runs the callback in a later turn. Callbacks of one executor keep their order.
  virtual void post(Callback callback) = 0;
  virtual Timer after(Duration delay, Wait why, Callback callback) = 0;
  /// Starts the task in a later turn and owns it. An exception that leaves it crashes the component.
  virtual void spawn(Task<> task) = 0;

  /// One line of the component's log.
  virtual void log(std::string line) = 0;
  virtual void reach(const Probe& probe) = 0;
};

}  // namespace fauxlet
