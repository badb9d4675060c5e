#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::controllers {

/// The node with the NoSchedule taints that its conditions and `unschedulable` call for.
kube::Node with_condition_taints(kube::Node node, Time now);

/// True for a node that is not ready, or is still tainted as if it were not.
bool is_in_outage(const kube::Node& node);

/// When each zone last had a node tainted for eviction.
using ZoneClocks = std::map<std::string, Time>;

struct OutagePlan {
  /// Nodes whose NoExecute taints change.
  std::vector<kube::Node> updates;
  /// How long until a node that the rate limit holds back may be tainted.
  std::optional<Duration> next;
};

/// Gives unready nodes their NoExecute taint, at a rate that depends on how much of their zone is down. When every
/// node is down the fault is likelier the control plane's, so all those taints go.
OutagePlan plan_outage_taints(const std::vector<kube::Object>& nodes, ZoneClocks& clocks, Time now);

}  // namespace fauxlet::fakes::controllers
