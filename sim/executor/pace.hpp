#pragma once

#include <optional>

#include "fauxlet/core/executor.hpp"

namespace fauxlet::sim {

class Loop;

/// How time passes for a loop, and what goes on outside it. This one is for a world with nothing outside, whose clock
/// jumps to the next timer whenever nobody can take a turn.
class Pace {
 public:
  virtual ~Pace() = default;

  /// The time between turns.
  virtual Time now(Time of_last_turn) const { return of_last_turn; }
  /// How long a timer that is set for `delay` really takes.
  virtual Duration length_of(Duration delay, Wait /*why*/) const { return delay; }
  /// Lets the loop take a turn, or hears the outside, or lets time pass. False once nothing more is due by `limit`.
  virtual bool step(Loop& loop, Time limit);

  /// Whether something of this kind, or a more urgent one, is under way outside.
  virtual bool busy_with(Wait /*kind*/) { return false; }
  /// Says that the outside may have been disturbed between turns.
  virtual void look_again() {}
  /// Says that the next step comes at once, with the same limit, and that nothing was touched since the last.
  virtual void note_untouched() {}
  /// When the first timer outside is due. Nothing is known of those behind it.
  virtual Time next_timer() const { return Time::max(); }
  /// How long the outside must be watched for all its timers to have fired that are due by `horizon`.
  virtual std::optional<Time> last_timer(Time /*horizon*/) const { return std::nullopt; }
  /// For as long as the result is kept, it matters what happens outside but not when.
  virtual Subscription hurry() { return {}; }
  /// Whether waiting is free.
  virtual bool skips() const { return true; }
};

}  // namespace fauxlet::sim
