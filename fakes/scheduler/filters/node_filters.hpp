#pragma once

#include <optional>
#include <set>
#include <string>

#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/filters/extended_resources.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::scheduler {

/// The part of a pod's spec that selects nodes by their labels and names; null if it has none.
Json node_rules_of(const kube::Pod& pod);

/// The only nodes that a node selector can match, if each of its terms names them.
std::optional<std::set<std::string>> nodes_named_by(const Json& selector);

/// Cordons, taints, and the pod's `node_rules_of`.
std::optional<Rejection> check_node_rules(const PodProfile& pod, const Json& node_rules, const NodeState& node);
std::optional<Rejection> check_host_ports(const PodProfile& pod, const NodeState& node);
/// A resource that a class offers is left to the allocator, unless the node advertises it.
std::optional<Rejection> check_resources(const PodProfile& pod, const ClassByResource& classes, const NodeState& node);

}  // namespace fauxlet::fakes::scheduler
