#include "fakes/controllers/eviction/node_taint_evictor.hpp"

#include <algorithm>

#include "fakes/controllers/common/pod_facts.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::controllers {

NodeTaintEvictor::NodeTaintEvictor(Context& context)
    : Evictor(context, {.controller = "taint-eviction-controller",
                        .event_reason = "TaintManagerEviction",
                        .condition_reason = "DeletionByTaintManager",
                        .condition_message = "Taint manager: deleting due to NoExecute taint",
                        .names_pod = true}),
      nodes_(context.caches.of(kube::kNodes)) {
  index_by_node(pods);
  pods.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    if (before.node_name() != after.node_name() || before.tolerations() != after.tolerations()) consider(after);
  });
  nodes_.on_change([this](const Object& before, const Object& after) {
    if (before.spec()["taints"] == after.spec()["taints"]) return;
    for (const Object& pod : pods_on_node(pods, (after ? after : before).name())) consider(pod);
  });
}

std::optional<Time> NodeTaintEvictor::eviction_time(const kube::Pod& pod, Time noticed) {
  const kube::Node node = nodes_.get({"", pod.node_name()});
  std::optional<Time> soonest;
  for (const Json& taint : node.taints()) {
    if (taint["effect"] != "NoExecute") continue;
    const std::optional<Duration> borne = patience(pod.tolerations(), taint);
    if (borne) soonest = std::min(noticed + *borne, soonest.value_or(Time::max()));
  }
  return soonest;
}

}  // namespace fauxlet::fakes::controllers
