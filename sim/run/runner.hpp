#pragma once

#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sim/findings/findings.hpp"
#include "sim/invariants/monitor.hpp"
#include "sim/run/scenario.hpp"
#include "sim/views/tally.hpp"
#include "sim/views/task_runner.hpp"
#include "sim/world/cluster.hpp"

namespace fauxlet::sim {

class RealWorld;

/// The code of the failure that ends a live run early.
inline constexpr std::string_view kInterruptedCode = "interrupted";

/// Where steps play: a cluster whose time moves only through these calls, with the invariants checked after each
/// turn. Every call that moves time throws reports::Failure when one is broken.
class Runner final : public TaskRunner {
 public:
  /// The scenario and the trace must outlive the runner.
  Runner(const Scenario& scenario, std::uint64_t seed, Trace& trace);
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() override { cluster_.world().shut_down(); }

  Cluster& cluster() override { return cluster_; }
  /// Only a live scenario has one.
  RealWorld& real_world() override;
  const Monitor& monitor() const { return monitor_; }
  Monitor& monitor() { return monitor_; }
  Findings& findings() { return findings_; }
  const Scenario& scenario() const { return scenario_; }
  Time now() { return loop_.now(); }
  Executor& executor() override { return player_; }

  /// Waits until the nodes are ready and the scripted plugins have registered, and starts to check `always`.
  void set_up();
  /// Runs until only back-offs and polls remain, and they change nothing.
  void come_to_rest();
  /// Comes to rest, and checks the invariants about the end state.
  void settle();

  /// This is asked between turns, and ends the run with the failure "interrupted" once it is true.
  void set_interruption(std::function<bool()> asked) { interrupted_ = std::move(asked); }
  /// Takes one turn, for as long as that takes, with no step to fail: what is broken stays with the monitor.
  void serve_turn();

  /// Takes one turn; false if nothing is due by `limit`, and the clock then stands there.
  bool turn(Time limit);
  void run_until(Time time);
  /// Runs while timers of this kind, or a more urgent one, are pending; a cluster that never rests gets two minutes.
  /// Outside programs that never fall quiet get ten seconds.
  void finish(Wait kind);
  /// Runs to the next moment at which no message is in transit, or for 100 ms if there is none. False if nothing is
  /// due by `limit`.
  bool next_moment(Time limit);
  /// Runs until the condition holds at a moment of rest, or for as long as the limit.
  bool reach(const std::function<bool()>& condition, Duration limit = 3min);

  /// To be called by a step that has stopped or started something, which no object tells at once.
  void note_disruption();
  /// The resource version at that time, until the work that followed is known to be done.
  std::optional<std::int64_t>& disruption() { return disruption_; }

  kube::ApiResult<kube::Response> send(kube::Request request);
  /// Fails the step if a reference has no value.
  Json resolved(const Json& value);

 private:
  void run_while(const std::function<bool()>& pending) override;
  void run_out_timers(Wait least_urgent);
  void come_to_rest_in_real_time();
  /// Runs for as long as outside programs may have timers that change something. False if they never stop.
  bool watch_programs();
  /// Comes between two turns of a loop that does nothing else.
  void note_only_watching();
  void start_plugins();
  void check();

  const Scenario& scenario_;
  Monitor monitor_;
  Findings findings_;
  Cluster cluster_;
  Loop& loop_;
  VirtualExecutor& player_;
  std::list<Tally> always_;
  std::function<bool()> interrupted_;
  std::optional<std::int64_t> disruption_;
};

/// Ends the step with this message.
[[noreturn]] void fail_step(std::string message);

}  // namespace fauxlet::sim
