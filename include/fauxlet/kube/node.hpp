#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "fauxlet/kube/object.hpp"

namespace fauxlet::kube {

class Node : public Object {
 public:
  Node() = default;
  Node(Object object) : Object(std::move(object)) {}

  bool ready() const { return condition_is_true("Ready"); }
  bool unschedulable() const { return spec()["unschedulable"].boolean(); }
  std::span<const Json> taints() const { return spec()["taints"].items(); }
  const Json& allocatable() const { return status()["allocatable"]; }
  const std::string& kernel_version() const { return status()["nodeInfo"]["kernelVersion"].str(); }
  const std::string& boot_id() const { return status()["nodeInfo"]["bootID"].str(); }

  /// `term` is `{matchExpressions, matchFields}`; an empty one matches no node.
  bool matches_term(const Json& term) const;
  /// `selector` is `{nodeSelectorTerms}`, of which one must match. Null matches every node.
  bool matches_selector(const Json& selector) const;
  /// True if a pod's `nodeSelector` and required node affinity both hold.
  bool suits_pod_spec(const Json& pod_spec) const;
  /// The first NoSchedule or NoExecute taint that none of the tolerations covers, or null.
  const Json& barring_taint(const Json& tolerations) const;
};

/// The rule is the same for the taints of nodes and of devices.
bool tolerates(const Json& toleration, const Json& taint);
bool any_tolerates(const Json& tolerations, const Json& taint);

/// A node selector for exactly this node.
Json selector_for_node(std::string_view node_name);

}  // namespace fauxlet::kube
