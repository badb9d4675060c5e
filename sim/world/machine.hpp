#pragma once

#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/kubelet/kubelet.hpp"
#include "fakes/runtime/runtime.hpp"
#include "sim/world/cluster_spec.hpp"
#include "sim/world/part.hpp"
#include "sim/world/world.hpp"

namespace fauxlet::sim {

/// One node: its host and runtime, and the kubelet and scripted plugins that run there.
class Machine {
 public:
  struct Plugin {
    const PluginSpec* spec;
    Part part;
  };

  /// Powered on, with its kubelet starting.
  Machine(World& world, const fakes::host::NodeSpec& spec, const ClusterSpec& cluster,
          fakes::runtime::ProgramLookup programs);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  ~Machine();

  const std::string& name() const { return host_.name(); }
  fakes::host::Host& host() { return host_; }
  fakes::runtime::Runtime& runtime() { return *runtime_; }

  Part& power() { return power_; }
  Part& kubelet() { return kubelet_; }
  std::list<Plugin>& plugins() { return plugins_; }
  /// Does not start it. The spec must outlive the machine.
  Part& add_plugin(const PluginSpec& spec);
  /// Restarts the scripted drivers once a crashed kubelet is back and has wiped their slices. A real driver would
  /// notice the loss by itself.
  void republish_slices_soon();
  /// A running kubelet writes no renewals, so it has to be told of a Lease that is gone or no longer counts as renewed.
  void on_lease_written(const kube::Object& lease);

 private:
  std::shared_ptr<void> boot();
  void lose_power();
  std::shared_ptr<void> launch_kubelet();
  void let_lease_lapse();
  Task<> write_last_heartbeat(Time when);

  World& world_;
  fakes::kubelet::ClaimAdmission claim_admission_;
  fakes::host::Host host_;
  std::unique_ptr<fakes::runtime::Runtime> runtime_;
  std::weak_ptr<fakes::Component> running_kubelet_;
  Timer lapse_;
  Timer republishing_;
  std::list<Plugin> plugins_;
  std::vector<Part*> started_at_boot_;
  Part kubelet_;
  Part power_;
};

}  // namespace fauxlet::sim
