#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <typeindex>
#include <vector>

#include "fakes/host/channel.hpp"
#include "fakes/host/disk.hpp"
#include "fakes/host/file_view.hpp"
#include "fakes/host/node_spec.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/core/process.hpp"

namespace fauxlet::fakes::host {

class Bridge;
class Network;
class Sockets;

/// A program that runs. Destroying this kills it; it must not outlive its host.
class RunningProgram {
 public:
  virtual ~RunningProgram() = default;

  /// SIGTERM.
  virtual void terminate() = 0;
};

/// What host commands remember of a machine, such as its loaded modules.
class HostState {
 public:
  virtual ~HostState() = default;

  virtual void on_power_off() {}
};

/// A machine. It starts powered on.
class Host {
 public:
  Host(Platform& platform, NodeSpec spec);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  Platform& platform() const { return platform_; }
  const NodeSpec& spec() const { return spec_; }
  const std::string& name() const { return spec_.name; }
  const std::string& address() const { return address_; }
  const std::string& boot_id() const { return boot_id_; }
  const std::string& kernel() const { return kernel_; }
  void set_next_kernel(std::string kernel) { next_kernel_ = std::move(kernel); }

  bool powered() const { return powered_; }
  /// Kills the containers and the programs from `run`, and empties /run. The kubelet is its owner's to stop.
  void power_off();
  /// With a new boot ID and the next kernel. Starts no program again.
  void power_on();
  /// The handler is called from within `power_off` and `power_on`.
  Subscription on_power(std::function<void(bool powered)> handler);

  /// For scenarios and the runtime.
  Disk& disk() { return disk_; }
  /// For the kubelet: the same files, with write faults.
  Files& files() { return *files_; }
  /// Where a file or directory of the node is on this machine, for a sandbox to mount: inside the node's folder,
  /// whatever links lead there. The first call moves the disk into that folder. From then on the kubelet's and the
  /// runtime's sockets beneath the path are real.
  /// Fails if the path is missing, or the world is virtual.
  Result<std::string> share(std::string_view path);

  /// Runs a program outside any container. When it ends, in whatever way, its socket files are removed.
  std::unique_ptr<RunningProgram> run(ComponentSpec component, Program program);

  using SocketHandler = std::function<void(const std::string& path, bool present)>;
  /// Tells of the socket files beneath a directory, in order and in later turns: first those that are there,
  /// then each that comes or goes. One that is replaced goes, then comes. A file may be stale, with no listener.
  Subscription watch_sockets(Executor& executor, std::string_view directory, SocketHandler handler);
  /// As `plugin::Links::serve`; for the kubelet's own sockets, which outside programs can reach too.
  Result<Subscription> serve(Executor& executor, std::string_view path, plugin::Services services);
  /// The calls of `kWatchedMethods` are recorded, and subject to faults.
  std::unique_ptr<Channel> dial(Executor& caller, DialOptions options);

  Sockets& sockets() { return *sockets_; }
  /// The node's own network.
  const std::shared_ptr<Network>& network() const { return network_; }

  /// This machine's one `State`, a HostState that is made when first asked for.
  template <class State>
  State& state() {
    for (const auto& [type, state] : states_) {
      if (type == typeid(State)) return static_cast<State&>(*state);
    }
    return static_cast<State&>(*states_.emplace_back(typeid(State), std::make_unique<State>()).second);
  }

 private:
  struct PowerHandler {
    Subscription::Token token;
    std::function<void(bool)> handle;
  };

  void announce_power();

  Platform& platform_;
  NodeSpec spec_;
  std::string address_;
  std::string boot_id_;
  std::string kernel_;
  std::string next_kernel_;
  bool powered_ = true;
  Disk disk_;
  std::unique_ptr<FileView> files_;
  std::shared_ptr<Sockets> sockets_;
  std::shared_ptr<Network> network_;
  /// Null until something is shared.
  std::shared_ptr<Bridge> bridge_;
  std::vector<PowerHandler> power_handlers_;
  std::vector<std::pair<std::type_index, std::unique_ptr<HostState>>> states_;
};

}  // namespace fauxlet::fakes::host
