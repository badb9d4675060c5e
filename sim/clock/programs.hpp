#pragma once

#include <memory>
#include <optional>
#include <string>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "src/wire/io/supervisor.hpp"

namespace fauxlet::sim {

/// The processes of a run, with all that they start, as the virtual clock sees them. Their clock stands still until
/// it is set, and none of their time-outs ends until `wake` says so.
class Programs : public wire::Supervisor {
 public:
  struct State {
    /// Every thread sleeps, this process's other threads too.
    bool asleep = false;
    /// Why time may pass no faster than it really does; empty if it may.
    std::string hold;
    /// The processor time that has gone, since the last look, to programs that seem never to sleep.
    Duration overrun{};
    /// The one of those that has worked longest.
    std::string worker;
    /// When a brief wait ends for which another thread of the same process may be spinning.
    std::optional<Time> end_of_spin;
  };

  /// A program that has done nothing but tick for longer than `after` is woken ever less often, down to once in `most`.
  struct Slack {
    Duration after{};
    Duration most{};
  };

  /// Serves the programs until all of them sleep, or for this much real time. Before a long jump, packets that a
  /// busy kernel has put off count too.
  virtual State await_sleep(Duration patience, bool before_long_jump) = 0;
  /// Says that nothing is on its way either, so that each program may work for a while again before it overruns.
  virtual void note_rest() = 0;

  virtual void set_clock(Time now) = 0;
  /// When the first time-out ends, or `Time::max()`.
  virtual Time next_wake(Slack slack) const = 0;
  /// When the last process is woken whose first time-out ends by then.
  virtual std::optional<Time> last_wake(Time horizon) const = 0;
  /// Ends the time-outs of the program that `next_wake` named, if its time has come.
  virtual void wake(Slack slack) = 0;
  /// Ends the wait that `State::end_of_spin` told of, if its time has come.
  virtual void end_spin() = 0;
  /// Says that some program has had an effect, so that none counts as merely ticking.
  virtual void note_effect() = 0;
};

/// The error says why this machine does not allow it. There can be one at a time, and only its thread may use it.
Result<std::unique_ptr<Programs>> trace_programs(Time start);

}  // namespace fauxlet::sim
