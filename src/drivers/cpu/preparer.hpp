#pragma once

#include <string>
#include <vector>

#include "fauxlet/plugin/claim_specs.hpp"
#include "fauxlet/plugin/driver.hpp"
#include "src/drivers/cpu/inventory.hpp"
#include "src/drivers/cpu/ledger.hpp"
#include "src/drivers/cpu/monitor.hpp"

namespace fauxlet::drivers::cpu {

/// The DRA side: gives claims their CPUs. A claim is in the ledger exactly as long as it has a CDI file.
class Preparer final : public plugin::Driver {
 public:
  Preparer(Executor& executor, Files& files, const Inventory& inventory, Ledger& ledger, Monitor& monitor);

  /// Fills the ledger from the CDI files of an earlier life. A kubelet does not prepare those claims again, and
  /// some may have no container yet, so this must come before any call.
  void recover();

  Task<Result<std::vector<plugin::Device>>> prepare(kube::ResourceClaim claim) override;
  Task<Result<>> unprepare(plugin::ClaimRef claim) override;

 private:
  Result<CpuSet> cpus_for(const kube::ResourceClaim& claim);
  Result<std::vector<plugin::Device>> prepare_now(const kube::ResourceClaim& claim);

  Executor& executor_;
  plugin::ClaimSpecs specs_;
  const Inventory& inventory_;
  Ledger& ledger_;
  Monitor& monitor_;
};

}  // namespace fauxlet::drivers::cpu
