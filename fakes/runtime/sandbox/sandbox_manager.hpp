#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>

#include "fakes/platform/outside.hpp"
#include "fakes/platform/platform.hpp"
#include "fakes/runtime/sandbox/networks.hpp"

namespace fauxlet::fakes::runtime::sandbox {

class ContainerSandbox;
class ServiceProxy;

/// What the outside programs of one cluster share. It must outlive them and their networks.
class SandboxManager {
 public:
  /// The platform must have an outside.
  explicit SandboxManager(Platform& platform);
  SandboxManager(const SandboxManager&) = delete;
  SandboxManager& operator=(const SandboxManager&) = delete;
  ~SandboxManager();

  /// Makes the cluster's network, and serves the API and the Services in it, unless that has been done. If this
  /// machine cannot run sandboxes, the error says what to install or enable.
  Result<> prepare();

  /// The network from which every pod and node is reached. It is made on first use, and needs no bubblewrap.
  Result<const RealNetwork*> hub();

  Platform& platform() const { return platform_; }
  Outside& outside() const { return *platform_.outside(); }
  /// Once prepared.
  const std::string& bubblewrap() const { return bubblewrap_; }
  Result<std::shared_ptr<RealNetwork>> make_network(const std::string& address);

  void add(ContainerSandbox& container) { containers_.insert(&container); }
  void remove(ContainerSandbox& container) { containers_.erase(&container); }
  /// For the end of a run: kills every program, after giving those that leave results some seconds to write them.
  void wind_down();

 private:
  Result<> set_up();

  Platform& platform_;
  std::optional<Result<>> prepared_;
  std::string bubblewrap_;
  std::optional<Hub> hub_;
  std::shared_ptr<void> api_;
  std::unique_ptr<ServiceProxy> services_;
  std::set<ContainerSandbox*> containers_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
