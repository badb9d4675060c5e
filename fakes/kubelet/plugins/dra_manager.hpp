#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "fakes/kubelet/context.hpp"
#include "fakes/kubelet/plugins/claim_ledger.hpp"
#include "fakes/kubelet/plugins/dra_drivers.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Has each claim prepared before its first pod on the node starts, and unprepared after its last one has stopped.
class DraManager {
 public:
  /// Reads the checkpoint.
  DraManager(Context& context, DraDrivers& drivers);

  /// Calls no driver and remembers nothing unless every claim may be used and every driver is registered, so that
  /// a pod which never got that far can be deleted without them.
  Task<Result<>> prepare(kube::Pod pod);
  Task<Result<>> unprepare(std::string pod_uid);

  Result<std::vector<std::string>> cdi_devices(const kube::Pod& pod, const Json& container) const;
  /// Null unless the claim has been taken on for this pod, and not given up yet.
  const HeldClaim* held_for(const kube::Pod& pod, const std::string& claim_name) const;
  std::set<std::string> pods_with_claims() const;
  const DraDrivers& drivers() const { return drivers_; }

 private:
  /// The claims for each driver.
  using Batches = std::map<std::string, std::vector<plugin::ClaimRef>>;

  Task<Result<std::vector<kube::ResourceClaim>>> read_claims(kube::Pod pod);
  Task<> wait_for_other_pods(std::vector<kube::ResourceClaim> claims);
  Result<Batches> accept(const kube::Pod& pod, const std::vector<kube::ResourceClaim>& claims);
  Task<Result<>> prepare_batch(std::string driver, std::vector<plugin::ClaimRef> claims);
  void note_prepared(const std::string& driver, const plugin::ClaimRef& claim, const plugin::PreparedClaim& reply);
  Task<Result<>> unprepare_batch(std::string driver, std::vector<plugin::ClaimRef> claims);
  Result<> save();

  Context& context_;
  DraDrivers& drivers_;
  ClaimLedger ledger_;
  // The claims that drivers are busy with, each with what opens afterwards.
  std::map<kube::Key, std::shared_ptr<Latch>> preparing_;
  std::map<kube::Key, std::shared_ptr<Latch>> unpreparing_;
};

}  // namespace fauxlet::fakes::kubelet
