#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/pod.hpp"
#include "fauxlet/system.hpp"
#include "sim/world/cluster_spec.hpp"
#include "sim/world/machine.hpp"
#include "sim/world/part.hpp"
#include "sim/world/world.hpp"

namespace fauxlet::sim {

/// A world with a control plane and nodes in it.
class Cluster {
 public:
  /// Launches the control plane and the kubelets; the scripted plugins are left stopped. The spec and the trace must
  /// outlive the cluster, which has an exterior if it is live.
  Cluster(const ClusterSpec& spec, std::uint64_t seed, Trace& trace, std::unique_ptr<Exterior> exterior);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;
  ~Cluster();

  /// If there are outside programs and this machine cannot run them, the error says what to install or enable.
  Result<> prepare_sandboxes();
  /// Only a world with an outside has them.
  fakes::runtime::sandbox::SandboxManager& sandboxes() { return *sandboxes_; }

  const ClusterSpec& spec() const { return spec_; }
  World& world() { return world_; }
  const World& world() const { return world_; }
  const fakes::apiserver::ApiServer& objects() const { return world_.api_server(); }
  const History& history() const { return world_.history(); }

  std::map<std::string, Machine, std::less<>>& machines() { return machines_; }
  /// Null if there is no such node.
  Machine* machine(std::string_view name);
  /// What "scheduler", "kubelet/n1" or "driver/NAME@NODE" stands for; empty if nothing.
  std::vector<Part*> parts(const ComponentId& component);
  /// Ends a part, or the containers that answer to this name, as a crash would; they come back by themselves. False if
  /// there was nothing to end.
  bool crash(const ComponentId& component);
  /// The name of the pod's first container that runs an outside program, or else of its first.
  std::string first_program_in(const kube::Pod& pod) const;
  /// True if no part is stopped and no fault is in force.
  bool healthy();

  /// Gives each image that a container was made of, with the pattern of its program; that is empty for an inert one.
  const std::map<std::string, std::string, std::less<>>& patterns_by_image() const { return patterns_by_image_; }

  /// From now on the system's images run its programs. It must outlive the cluster.
  void enable_programs(const System& system);
  /// From now on the API server calls the system's admission plugin, if it has one.
  void enable_admission(const System& system);

 private:
  struct Installed {
    const Builtin* builtin;
    std::string system;
  };
  using Main = std::function<Task<>(fakes::Platform&, Executor&, kube::Client&)>;

  Part::Launcher control_plane(const std::string& name, Main main);
  Part::Launcher launcher(fakes::ComponentSpec spec, Main main);
  const Installed* installed_for(std::string_view image) const;
  const fakes::runtime::OutsideProgram* outside_program_for(std::string_view image) const;
  /// None for a component that is no container.
  kube::Pod pod_of(const ComponentId& component) const;
  ComponentNames aliases_of(const ComponentId& component) const;
  std::string node_of(const ComponentId& component) const;
  /// Only those that run.
  std::vector<fakes::ContainerRef> containers_named(const ComponentId& component) const;
  void end_abruptly(const ComponentId& component);

  const ClusterSpec& spec_;
  World world_;
  /// Null in a world without an outside.
  std::shared_ptr<fakes::runtime::sandbox::SandboxManager> sandboxes_;
  std::vector<Installed> installed_;
  std::map<std::string, std::string, std::less<>> patterns_by_image_;
  /// By system.
  std::map<std::string, std::unique_ptr<fakes::Component>> admission_components_;
  Part scheduler_;
  Part controller_manager_;
  /// Those of the scripted plugins, by name.
  std::map<std::string, Part> plugin_controllers_;
  std::map<std::string, Machine, std::less<>> machines_;
  Subscription lease_writes_;
};

}  // namespace fauxlet::sim
