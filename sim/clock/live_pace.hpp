#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "fauxlet/core/subscription.hpp"
#include "sim/executor/pace.hpp"

namespace fauxlet::sim {

/// The pace of a world that deals with real programs, whose timers do not say why they are set.
class LivePace : public Pace {
 public:
  /// Says that something outside has just acted, so that more may follow.
  virtual void note_activity() = 0;
  /// The same for a request that changes nothing.
  virtual void note_reading() { note_activity(); }
  /// Says that a container's program has called the API, and so may have work queued behind its first timer.
  virtual void note_controller() {}
  /// Counts as work for as long as the result is kept, and as activity when that ends.
  Subscription keep_busy();
  /// Time passes no faster than it really does for as long as the result is kept.
  virtual Subscription hold(const std::string& /*reason*/) { return {}; }

  /// When time first passed at real speed, and for how long in all, by the reason for it.
  using Holds = std::map<std::string, std::pair<Time, Duration>>;
  const Holds& holds() const { return holds_; }

 protected:
  /// Whether a result of `keep_busy` is still kept.
  bool kept_busy();

  Holds holds_;

 private:
  std::vector<Subscription::Token> busy_;
};

}  // namespace fauxlet::sim
