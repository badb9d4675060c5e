#include "fakes/scheduler/cluster/node_state.hpp"

#include <utility>

#include "fakes/platform/releases.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::scheduler {

void NodeState::set_node(kube::Node described, int minor_version) {
  ++version;
  node = std::move(described);
  labels = node.labels();
  cordoned = node.unschedulable();
  tainted = !node.taints().empty();
  max_pods = kube::Quantity::of(node.allocatable()["pods"]).value();
  allocatable = kube::to_resource_list(node.allocatable());
  if (releases::kClaimsReplaceEmptyPlugins.in(minor_version))
    std::erase_if(allocatable, [](const auto& entry) { return entry.second.is_zero(); });
  capacity = Load::of(allocatable);
}

void NodeState::add(const PodProfile& pod) {
  ++version;
  pods.push_back(&pod);
  for (const ResourceNeed& need : pod.needs) requested[need.name] += need.amount;
  load = load + pod.load;
  presumed_load = presumed_load + pod.presumed_load;
}

void NodeState::remove(const PodProfile& pod) {
  ++version;
  std::erase(pods, &pod);
  for (const ResourceNeed& need : pod.needs) requested[need.name] -= need.amount;
  load = load - pod.load;
  presumed_load = presumed_load - pod.presumed_load;
}

}  // namespace fauxlet::fakes::scheduler
