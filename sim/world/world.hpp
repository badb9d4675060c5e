#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/platform/platform.hpp"
#include "sim/executor/loop.hpp"
#include "sim/live/live_spec.hpp"
#include "sim/trace/history.hpp"
#include "sim/trace/trace.hpp"
#include "sim/world/delays.hpp"
#include "sim/world/faults.hpp"
#include "sim/world/simulated_client.hpp"

namespace fauxlet::sim {

class RealWorld;

/// What components live in: the clock, the API server, the network between them and its faults.
class World final : public fakes::Platform {
 public:
  /// What the world asks of whoever runs the components.
  struct Operator {
    /// Further names for a component that is being launched.
    std::function<ComponentNames(const std::string& component)> aliases;
    /// Brings about a Crash or Reboot fault; false if it does not run that component itself.
    std::function<bool(const std::string& component, const Fault&)> crash;
  };

  /// The trace must outlive the world.
  World(const fakes::Features& features, std::uint64_t seed, Trace& trace, const LiveSpec& live = {});
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() override;

  const fakes::Features& features() const override { return features_; }
  VirtualExecutor& executor() override { return executor_; }
  std::unique_ptr<fakes::Component> launch(fakes::ComponentSpec spec) override;
  Duration transit_time() override { return node_delays_.next(); }
  Faults& faults() override { return faults_; }
  std::uint64_t next_id() override { return ++last_id_; }
  void record(fakes::Record record) override;
  fakes::Outside* outside() override;

  std::uint64_t seed() const { return seed_; }
  Loop& loop() { return loop_; }
  /// Null unless the world is live.
  RealWorld* real_world() { return real_world_.get(); }
  Time began() const { return loop_.began(); }
  Duration elapsed() const { return loop_.now() - began(); }
  Trace& trace() { return trace_; }
  const History& history() const { return history_; }
  fakes::apiserver::ApiServer& api_server() { return *api_server_; }
  const fakes::apiserver::ApiServer& api_server() const { return *api_server_; }

  void set_operator(Operator cluster_operator) { operator_ = std::move(cluster_operator); }
  /// The names by which faults pick this component, its own first.
  ComponentNames names_of(const std::string& component) const;
  /// Brings about a Crash or Reboot fault; false if the operator does not run that component.
  bool strike(const std::string& component, const Fault& fault) const;
  /// Lets the history forget calls and the containers of pods that are gone, for a world that runs without end.
  void forget_the_past() { history_.keep_only_present(); }
  void note(std::string_view component, Happening happening);
  /// Puts what is recorded in the rest of this turn down to this component.
  void act_for(std::string_view component);
  std::string_view actor() const;
  /// Ends every component without a word in the trace.
  void shut_down();

 private:
  class Life;

  fakes::Features features_;
  std::uint64_t seed_;
  Trace& trace_;
  History history_;
  /// Before all that may hold something of its reactor.
  std::unique_ptr<RealWorld> real_world_;
  Loop loop_;
  VirtualExecutor& executor_;
  Delays node_delays_;
  Faults faults_;
  Operator operator_;
  std::uint64_t last_id_ = 0;
  std::string acting_for_;
  std::uint64_t acting_in_turn_ = 0;
  bool shut_down_ = false;
  /// Kept beyond their components' lives, like the executors.
  std::deque<SimulatedClient> clients_;
  std::unique_ptr<fakes::apiserver::ApiServer> api_server_;
};

}  // namespace fauxlet::sim
