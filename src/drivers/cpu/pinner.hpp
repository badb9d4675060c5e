#pragma once

#include <map>
#include <string>
#include <vector>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/plugin/nri.hpp"
#include "src/drivers/cpu/ledger.hpp"

namespace fauxlet::drivers::cpu {

/// The NRI side: pins a container to its claims' CPUs, and every other to the shared pool. It changes other
/// containers only in its answers, since not every runtime is safe against unsolicited updates.
class Pinner final : public plugin::NriPlugin {
 public:
  Pinner(Executor& executor, Ledger& ledger) : executor_(executor), ledger_(ledger) {}

  Task<plugin::RpcResult<plugin::ContainerUpdates>> synchronize(std::vector<plugin::NriContainer> containers) override;
  Task<plugin::RpcResult<plugin::ContainerAdjustment>> create_container(plugin::NriContainer container) override;
  Task<plugin::RpcResult<plugin::ContainerUpdates>> stop_container(plugin::NriContainer container) override;
  Task<plugin::RpcResult<>> remove_container(plugin::NriContainer container) override;

 private:
  /// From claim UID to the CPUs that a container's environment says it has.
  using Claims = std::map<std::string, CpuSet>;

  Result<plugin::ContainerAdjustment> adjust(const plugin::NriContainer& container);
  Result<> check_prepared(const std::string& uid, const CpuSet& cpus) const;
  Claims trusted_claims(const plugin::NriContainer& container, Claims claims);
  plugin::ContainerUpdates updates_for_shared();
  void forget(const plugin::NriContainer& container);

  Executor& executor_;
  Ledger& ledger_;
  /// The runtime's ID of each shared container's latest instance.
  std::map<ContainerKey, std::string> shared_;
};

}  // namespace fauxlet::drivers::cpu
