#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <unordered_map>

#include "fakes/apiserver/api_server.hpp"
#include "fakes/platform/platform.hpp"
#include "sim/executor/loop.hpp"
#include "sim/trace/history.hpp"
#include "sim/trace/trace.hpp"
#include "sim/world/api_link.hpp"
#include "sim/world/delays.hpp"
#include "sim/world/exterior.hpp"
#include "sim/world/faults.hpp"

namespace fauxlet::sim {

/// What components live in: the clock, the API server, the network between them and its faults.
class World final : public fakes::Platform {
 public:
  /// What the world asks of whoever runs the components.
  struct Operator {
    /// Further names for a component that is being launched.
    std::function<ComponentNames(const fakes::ComponentId& component)> aliases;
    /// Empty for a component that runs on no node.
    std::function<std::string(const fakes::ComponentId& component)> node_of;
    /// Brings about a Crash or Reboot fault.
    std::function<void(const fakes::ComponentId& component, const Fault&)> crash;
  };

  /// The trace must outlive the world.
  World(const fakes::Features& features, std::uint64_t seed, Trace& trace,
        std::unique_ptr<Exterior> exterior = nullptr);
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
  Exterior* exterior() { return exterior_.get(); }
  Time began() const { return loop_.began(); }
  Duration elapsed() const { return loop_.now() - began(); }
  Trace& trace() { return trace_; }
  const History& history() const { return history_; }
  fakes::apiserver::ApiServer& api_server() { return *api_server_; }
  const fakes::apiserver::ApiServer& api_server() const { return *api_server_; }

  void set_operator(Operator cluster_operator) { operator_ = std::move(cluster_operator); }
  /// The names by which faults pick this component, its own first.
  ComponentNames names_of(const fakes::ComponentId& component) const;
  /// A container that asks for or writes the ResourceSlices of a driver answers to that driver's name from then on.
  void learn_driver_name(ComponentNames& container, const kube::Request& about_slices);
  /// The link for the requests that a container's outside program makes over HTTP. It is good as long as the world.
  std::shared_ptr<fakes::apiserver::http::Route> route_for(const fakes::ComponentId& container);
  /// Brings about a Crash or Reboot fault.
  void strike(const fakes::ComponentId& component, const Fault& fault) const;
  /// Lets the history forget calls and the containers of pods that are gone, for a world that runs without end.
  void forget_the_past() { history_.keep_only_present(); }
  void note(const fakes::ComponentId& component, Happening happening);
  /// Puts what is recorded in the rest of this turn down to this component, whose name must last as long.
  void act_for(const fakes::ComponentId& component);
  /// The result lasts as long as the world.
  const fakes::ComponentId& actor();
  /// Ends every component without a word in the trace.
  void shut_down();

 private:
  class Life;

  fakes::Features features_;
  std::uint64_t seed_;
  Trace& trace_;
  History history_;
  /// Before all that may hold something of its reactor.
  std::unique_ptr<Exterior> exterior_;
  Loop loop_;
  VirtualExecutor& executor_;
  Delays node_delays_;
  Faults faults_;
  Operator operator_;
  std::uint64_t last_id_ = 0;
  const fakes::ComponentId* acting_for_ = nullptr;
  std::uint64_t acting_in_turn_ = 0;
  bool shut_down_ = false;
  /// Both are kept beyond their components' lives, like the executors.
  std::unordered_map<const VirtualExecutor*, fakes::ComponentId> executor_ids_;
  std::deque<ApiLink> links_;
  /// From containers to the drivers that they have turned out to be.
  std::multimap<fakes::ComponentId, fakes::ComponentId> driver_names_;
  std::unique_ptr<fakes::apiserver::ApiServer> api_server_;
};

}  // namespace fauxlet::sim
