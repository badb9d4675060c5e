#include "fakes/controllers/nodes/node_monitor.hpp"

#include <fmt/format.h>

#include <utility>
#include <vector>

#include "fakes/common/node_lease.hpp"
#include "fakes/controllers/common/pod_facts.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/nodes/node_taints.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kNodeSilent("controllers/node-fell-silent", "A node's grace period ran out and it was marked Unknown");

constexpr Duration kGracePeriod = 50s;
constexpr Duration kStartUpGracePeriod = 1min;

bool is_unreachable(const Object& node) { return node.condition("Ready")["status"] == "Unknown"; }

Json silent_status(const kube::Node& node, Time now) {
  Json status = node.status();
  for (const char* type : {"Ready", "MemoryPressure", "DiskPressure", "PIDPressure"}) {
    const Json& last = node.condition(type);
    if (last["status"] == "Unknown") continue;
    Json condition =
        last.is_null() ? make_condition(type, "Unknown", "NodeStatusNeverUpdated", "Kubelet never posted node status.")
                       : make_condition(type, "Unknown", "NodeStatusUnknown", "Kubelet stopped posting node status.");
    condition.set("lastHeartbeatTime",
                  last.is_null() ? node.metadata()["creationTimestamp"] : last["lastHeartbeatTime"]);
    kube::set_condition(status, std::move(condition), now);
  }
  return status;
}

}  // namespace

NodeMonitor::NodeMonitor(Context& context)
    : Controller(context, "node-controller", 64),
      nodes_(context.caches.of(kube::kNodes)),
      leases_(context.caches.of(kube::kLeases)),
      pods_(context.caches.of(kube::kPods)) {
  index_by_node(pods_);
  nodes_.on_change([this](const Object& before, const Object& after) { on_node(before, after); });
  leases_.on_change([this](const Object& before, const Object& after) {
    const Object& lease = after ? after : before;
    if (lease.ns() != kLeaseNamespace || !last_heard_.contains(lease.name())) return;
    const bool renewed = after && before.spec()["renewTime"] != after.spec()["renewTime"];
    if (renewed || before.annotations()[kRenewsImplicitly] == "true") hear(lease.name());
    queue.add({"", lease.name()});
  });
}

void NodeMonitor::on_node(const kube::Node& before, const kube::Node& after) {
  if (!after) {
    last_heard_.erase(before.name());
    set_deadline(before.key(), std::nullopt);
    events.normal(before, "RemovingNode",
                  fmt::format("Node {0} event: Removing Node {0} from Controller", before.name()));
    return;
  }
  if (!before) {
    events.normal(after, "RegisteredNode",
                  fmt::format("Node {0} event: Registered Node {0} in Controller", after.name()));
  }
  const Json& ready = after.condition("Ready");
  const bool posted = before.condition("Ready")["lastHeartbeatTime"] != ready["lastHeartbeatTime"];
  if (!before || posted) hear(after.name());
  if (!before || before.spec() != after.spec() || before.status()["conditions"] != after.status()["conditions"]) {
    queue.add(after.key());
  }
}

void NodeMonitor::hear(const std::string& node) { last_heard_[node] = executor.now(); }

std::optional<Duration> NodeMonitor::time_left(const kube::Node& node) const {
  const Object lease = leases_.get({kLeaseNamespace, node.name()});
  if (is_unreachable(node) || lease.annotations()[kRenewsImplicitly] == "true") return std::nullopt;
  const Duration grace = node.condition("Ready").is_null() ? kStartUpGracePeriod : kGracePeriod;
  return last_heard_.at(node.name()) + grace - executor.now();
}

Task<Outcome> NodeMonitor::reconcile(Key key) {
  kube::Node node = nodes_.get(key);
  if (!node) co_return Outcome::done();

  const std::optional<Duration> left = time_left(node);
  set_deadline(key, left > 0s ? left : std::nullopt);
  if (left && *left <= 0s) {
    const auto marked = co_await write_status(api, kube::kNodes, node, silent_status(node, executor.now()));
    if (!marked) co_return unless_gone(marked);
    executor.reach(kNodeSilent);
    if (node.ready()) events.normal(node, "NodeNotReady", fmt::format("Node {} status is now: NodeNotReady", key.name));
    co_return Outcome::done();
  }

  const kube::Node tainted = with_condition_taints(node, executor.now());
  if (tainted != node) {
    const auto updated = co_await api.update(kube::kNodes, tainted);
    co_return unless_gone(updated);
  }
  if (!is_unreachable(node)) co_return Outcome::done();
  std::vector<Task<ApiResult<>>> markings;
  for (const Object& pod : pods_on_node(pods_, key.name)) {
    if (pod.condition_is_true("Ready")) markings.push_back(mark_unready(pod));
  }
  co_return co_await all_of(executor, std::move(markings));
}

Task<ApiResult<>> NodeMonitor::mark_unready(Object pod) {
  Json status = pod.status();
  Json ready = pod.condition("Ready");
  ready.set("status", "False");
  kube::set_condition(status, std::move(ready), executor.now());
  const auto marked = co_await write_status(api, kube::kPods, pod, status);
  if (marked) events.warning(pod, "NodeNotReady", "Node is not ready");
  co_return unless_gone(marked);
}

}  // namespace fauxlet::fakes::controllers
