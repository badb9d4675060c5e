#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/storage.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes::scheduler {

/// Fails, in Kubernetes's words, if one of the pod's PersistentVolumeClaims rules out every node.
Result<> check_volume_claims(const Storage& storage, const PodProfile& pod);

/// Passes the nodes that reach a pod's bound volumes, can get its others, and take that many.
class VolumeFilter {
 public:
  VolumeFilter(const Storage& storage, const PodProfile& pod);

  std::optional<Rejection> check(const NodeState& node) const;
  /// For a node that has passed.
  VolumePlan plan_for(const NodeState& node) const { return match(node).plan; }
  /// The one host that a bound volume confines the pod to, or empty.
  std::string only_hostname() const;

 private:
  struct Match {
    VolumePlan plan;
    /// Why an unbound claim can get no volume on the node, or empty.
    std::string_view obstacle;
  };

  Match match(const NodeState& node) const;
  std::string_view obstacle_to_provisioning(const kube::Object& claim, const NodeState& node) const;
  bool exceeds_limits(const NodeState& node) const;

  const Storage* storage_;
  std::vector<kube::Object> claims_;
  std::vector<kube::Object> bound_volumes_;
  /// The smallest first.
  std::vector<kube::Object> unbound_;
  bool exclusive_claim_in_use_ = false;
};

}  // namespace fauxlet::fakes::scheduler
