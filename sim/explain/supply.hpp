#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/allocator/inventory.hpp"
#include "sim/explain/evidence.hpp"
#include "sim/explain/shortage.hpp"

namespace fauxlet::sim::explain {

/// What the nodes can do for some claims, whichever pod has them.
struct Survey {
  /// Nodes that have the devices now, that have them when nothing is held, and on which a selector fails.
  std::vector<kube::Node> free;
  std::vector<kube::Node> held;
  std::vector<kube::Node> erring;
  /// Set if no node is free, or that cannot be known.
  std::optional<LinkStatus> shortage;
};

/// The devices of a cluster. Claims with equal specs are compared with them only once.
class Supply {
 public:
  /// Fills `live`, which like the evidence must outlive the supply.
  Supply(const Evidence& evidence, fakes::scheduler::Inventory& live);

  const Survey& survey(const std::vector<kube::ResourceClaim>& claims);
  // For nodes from the claims' survey.
  LinkStatus holders_on(const std::vector<kube::Node>& held, const std::vector<kube::ResourceClaim>& claims) const;
  LinkStatus error_on(const kube::Node& erring, const std::vector<kube::ResourceClaim>& claims) const;

 private:
  void add_slices();
  std::optional<LinkStatus> missing_class(const std::vector<kube::ResourceClaim>& claims) const;
  Survey make_survey(const std::vector<kube::ResourceClaim>& claims) const;

  const Evidence& evidence_;
  fakes::scheduler::Inventory& live_;
  /// The same devices with nothing held.
  fakes::scheduler::Inventory idle_;
  /// With a stand-in for each that only a slice names.
  std::vector<kube::Node> nodes_;
  Holders holders_;
  std::map<std::string, Survey> surveys_;
};

/// A request's `exactly`, or each of its `firstAvailable`.
std::vector<Json> ways_to_meet(const Json& request);

}  // namespace fauxlet::sim::explain
