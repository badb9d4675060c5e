#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "fakes/host/channel.hpp"
#include "sim/check/check_context.hpp"
#include "sim/check/installation.hpp"

namespace fauxlet::sim::check {

/// A socket in the plugin registry on which the driver answers.
struct Registrar {
  std::string path;
  plugin::PluginInfo info;
};

/// The driver on the node where it is checked, and what can befall it there.
class Driver {
 public:
  explicit Driver(CheckContext& context)
      : context_(context), installation_(context.cluster(), context.target().driver) {}

  const std::string& name() const { return context_.target().driver; }
  const Installation& installation() const { return installation_; }
  /// Empty until `await_registration`.
  const std::string& node() const { return node_; }
  Machine& machine() const { return *context_.cluster().machine(node_); }
  const Registrar& registrar() const { return registrar_; }
  bool registered_on(const std::string& node) const { return context_.cluster().history().registered(node, name()); }

  /// Picks a node whose kubelet has accepted the driver.
  Result<> await_registration();
  /// Picks one that has devices of it, too.
  Result<> await_devices();

  /// SIGKILL.
  void crash();
  void reboot();
  void restart_kubelet();
  /// The driver's one pod on the node, which a DaemonSet keeps there. Skips the check if it runs in any other way.
  kube::Pod daemon_pod() const;
  /// Says that the present containers are meant to end.
  void expect_exit() { containers_.clear(); }
  /// Says that the driver may answer what has befallen it by exiting, with any code.
  void excuse_exit(const std::string& cause);
  void delete_pod(const kube::Pod& pod);
  /// Merges a change into its DaemonSet's pod template, and demands that a new pod takes over.
  void roll(const Json& change, const std::string& what);
  /// The names of the node's NRI plugins, once there is one. Skips the check if the driver cannot reach NRI's socket.
  std::set<std::string> await_nri();
  /// Waits until it is registered and answers again; after `pod`, if given, has been replaced.
  Result<> await_return(const kube::Pod& pod = {});
  /// Fails if a container of it has ended by itself.
  Result<> still_runs() const;

  /// Asks `GetInfo` of a socket on the node.
  plugin::RpcResult<plugin::PluginInfo> info_at(const std::string& path);
  /// Whether `GetInfo` lists this service.
  bool offers(std::string_view service) const;
  /// Its endpoint. Good until the next channel is asked for.
  fakes::host::Channel& dial();
  /// In the version that a kubelet would choose.
  plugin::DraPlugin& dial_dra();

 private:
  bool settle_on(const std::string& node);
  Error absence() const;

  CheckContext& context_;
  Installation installation_;
  std::string node_;
  Registrar registrar_;
  std::set<std::string> containers_;
  std::unique_ptr<fakes::host::Channel> channel_;
};

}  // namespace fauxlet::sim::check
