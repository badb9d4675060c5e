#pragma once

#include "sim/clock/live_pace.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::sim {

/// Time is real. Messages take none of it, and Work keeps its order but passes in a moment; the other timers keep
/// their length. Nothing tells what a program does, so it counts as at work until it has been silent for a while.
class WallPace final : public LivePace {
 public:
  explicit WallPace(wire::Reactor& reactor);

  Time now(Time of_last_turn) const override;
  Duration length_of(Duration delay, Wait why) const override { return why == Wait::Transit ? 0s : delay; }
  bool step(Loop& loop, Time limit) override;
  bool busy_with(Wait kind) override;
  bool skips() const override { return false; }
  void note_activity() override;

 private:
  Time wall_time() const;
  void sleep(Loop& loop, Time from, Time until);
  void listen(Loop& loop, Duration longest);

  wire::Reactor& reactor_;
  Time steady_origin_;
  Time listened_;
  Time quiet_from_;
};

}  // namespace fauxlet::sim
