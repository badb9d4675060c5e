#include "fakes/controllers/garbage/pod_collector.hpp"

#include "fakes/controllers/common/pod_facts.hpp"
#include "fakes/controllers/common/writes.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kPodCollected("controllers/stranded-pod-removed", "A pod that no kubelet would end was removed by force");

constexpr Duration kSweepPeriod = 20s;
/// A missing node gets this long to appear.
constexpr Duration kQuarantine = 40s;

bool is_out_of_service(const kube::Node& node) {
  return !node.spec()["taints"].item_with("key", "node.kubernetes.io/out-of-service").is_null() && !node.ready();
}

}  // namespace

PodCollector::PodCollector(Context& context)
    : Controller(context, "pod-garbage-collector", 20),
      pods_(context.caches.of(kube::kPods)),
      nodes_(context.caches.of(kube::kNodes)) {
  index_by_node(pods_);
  pods_.on_change([this](const Object& before, const Object& after) {
    if (after) {
      consider(after);
    } else {
      spare(before);
    }
  });
  nodes_.on_change([this](const Object& before, const Object& after) {
    if (before && after && is_out_of_service(before) == is_out_of_service(after)) return;
    for (const Object& pod : pods_on_node(pods_, (after ? after : before).name())) consider(pod);
  });
}

bool PodCollector::lost_its_node(const kube::Pod& pod) const {
  return !pod.node_name().empty() && !nodes_.get({"", pod.node_name()});
}

bool PodCollector::is_stranded(const kube::Pod& pod) const {
  if (!pod.deleting()) return lost_its_node(pod);
  const bool only_finalizers_left = pod.finished() && pod.metadata()["deletionGracePeriodSeconds"] == Json(0);
  if (only_finalizers_left) return false;
  return pod.node_name().empty() || lost_its_node(pod) || is_out_of_service(nodes_.get({"", pod.node_name()}));
}

void PodCollector::consider(const kube::Pod& pod) {
  if (!is_stranded(pod)) {
    spare(pod);
    return;
  }
  const Duration delay = context.until_tick(kSweepPeriod) + (lost_its_node(pod) ? kQuarantine : 0s);
  if (due_.try_emplace(pod.key(), executor.now() + delay).second) set_deadline(pod.key(), delay);
}

void PodCollector::spare(const Object& pod) {
  if (!due_.empty() && due_.erase(pod.key()) > 0) set_deadline(pod.key(), std::nullopt);
}

Task<Outcome> PodCollector::reconcile(Key key) {
  if (!due_.contains(key) || due_.at(key) > executor.now()) co_return Outcome::done();

  const kube::Pod pod = pods_.get(key);
  Json status = pod.status();
  if (lost_its_node(pod)) {
    const Key node{"", pod.node_name()};
    const auto live = co_await api.get(kube::kNodes, node);
    if (live) co_return Outcome::again_after(kSweepPeriod, Wait::Retry);
    if (!live.error().not_found()) co_return live;
    set_disruption(status, pod, "DeletionByPodGC", "PodGC: node no longer exists", executor.now());
  }
  if (!pod.finished()) {
    status.set("phase", "Failed");
    const auto failed = co_await write_status(api, kube::kPods, pod, status);
    if (!failed) co_return unless_gone(failed);
  }
  const kube::DeleteOptions at_once{.grace_period_seconds = 0, .uid = pod.uid()};
  const auto removed = co_await api.remove(kube::kPods, key, at_once);
  if (removed) executor.reach(kPodCollected);
  co_return unless_gone(removed);
}

}  // namespace fauxlet::fakes::controllers
