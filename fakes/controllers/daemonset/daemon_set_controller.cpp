#include "fakes/controllers/daemonset/daemon_set_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kFailedDaemonPod("controllers/failed-daemon-pod-replaced", "A DaemonSet removed a pod that had failed");

constexpr kube::BackOff kFailedPodBackOff{.first = 1s, .longest = 15min};

std::string site_id(const std::string& owner_uid, const std::string& node) { return owner_uid + "/" + node; }

std::vector<std::string> site_of_pod(const Object& pod) {
  const Json& owner = pod.controller();
  if (owner["kind"] != kube::kDaemonSets.kind) return {};
  return {site_id(owner["uid"].str(), target_node(pod))};
}

}  // namespace

DaemonSetController::DaemonSetController(Context& context)
    : Controller(context, "daemonset-controller", 8),
      daemon_sets_(context.caches.of(kube::kDaemonSets)),
      nodes_(context.caches.of(kube::kNodes)),
      pods_(context.caches.of(kube::kPods)),
      control_(context, queue, events, kube::kDaemonSets),
      family_(context, queue, kube::kDaemonSets, kube::kPods),
      history_(context, queue, kube::kDaemonSets, kRevisionHashLabel) {
  daemon_sets_.on_change([this](const Object& before, const Object& after) {
    if (before.generation() != after.generation()) failures_.erase(before.key());
  });
  pods_.add_index("daemon-site", site_of_pod);
  pods_.on_change([this](const kube::Pod& before, const kube::Pod& after) {
    if (steady_.empty()) return;
    for (const kube::Pod* pod : {&before, &after}) {
      const auto steady = steady_.find({pod->ns(), pod->controller()["name"].str()});
      if (steady != steady_.end()) steady->second.reopen(target_node(*pod));
    }
  });
  nodes_.on_change([this](const Object& before, const Object& after) {
    if (before && after && before.labels() == after.labels() && before.spec() == after.spec()) return;
    for (auto& [key, steady] : steady_) {
      steady.reopen((after ? after : before).name());
      family_.wake(key, nodes_.objects().size());
    }
  });
}

Task<Outcome> DaemonSetController::reconcile(Key key) {
  const Object daemon_set = daemon_sets_.get(key);
  if (!daemon_set || daemon_set.deleting()) {
    steady_.erase(key);
    co_return Outcome::done();
  }
  const auto revisions = co_await history_.record(daemon_set);
  if (!revisions) co_return revisions;
  const auto caught_up = co_await control_.caught_up(daemon_set);
  if (!caught_up || !*caught_up) co_return caught_up;

  const DaemonPod wanted(daemon_set, revisions->current_hash);
  auto plan = co_await make_plan(daemon_set, wanted, steady_nodes_of(daemon_set, revisions->current_hash));
  if (!plan) co_return plan;
  set_deadline(key, plan->recheck);
  Json status = plan->status;
  status.set("observedGeneration", daemon_set.generation());

  auto acted = co_await carry_out(daemon_set, wanted, std::move(*plan));
  if (acted) acted = co_await history_.prune(daemon_set, revisions->old);
  const auto written = co_await write_status(api, kube::kDaemonSets, daemon_set, status);
  co_return acted ? unless_gone(written) : acted;
}

SteadyNodes& DaemonSetController::steady_nodes_of(const Object& daemon_set, const std::string& hash) {
  const std::string version = fmt::format("{} {} {}", daemon_set.uid(), daemon_set.generation(), hash);
  const auto known = steady_.find(daemon_set.key());
  if (known != steady_.end() && known->second.version() == version) return known->second;
  SteadyNodes& steady = steady_.insert_or_assign(daemon_set.key(), SteadyNodes(version)).first->second;
  for (const auto& [key, node] : nodes_.objects()) steady.reopen(key.name);
  for (const kube::Pod pod : pods_.controlled_by(daemon_set.uid())) steady.reopen(target_node(pod));
  return steady;
}

Task<ApiResult<DaemonPlan>> DaemonSetController::make_plan(Object daemon_set, const DaemonPod& wanted,
                                                           SteadyNodes& steady) {
  steady.begin_pass(rollout_width(daemon_set, std::ssize(nodes_.objects())));
  const SteadyCounts elsewhere = steady.counts();
  std::vector<Object> nodes;
  std::vector<Object> controlled;
  for (const std::string& name : steady.open()) {
    if (Object node = nodes_.get({"", name})) nodes.push_back(std::move(node));
    for (Object& pod : pods_.indexed("daemon-site", site_id(daemon_set.uid(), name)))
      controlled.push_back(std::move(pod));
  }
  auto pods = co_await family_.gather_among(daemon_set, std::move(controlled));
  if (!pods) co_return pods.error();
  // A pod just adopted for a steady node is judged in the pass that its event brings about.
  std::erase_if(*pods, [&](const kube::Pod& pod) {
    return !std::ranges::binary_search(nodes, target_node(pod), {}, &Object::name) &&
           nodes_.get({"", target_node(pod)});
  });
  DaemonPlan plan = plan_daemon_set(daemon_set, wanted, nodes, *pods, elsewhere, executor.now());
  steady.end_pass(plan);
  co_return plan;
}

Task<ApiResult<>> DaemonSetController::carry_out(Object daemon_set, const DaemonPod& wanted, DaemonPlan plan) {
  for (const kube::Pod& pod : plan.finished) {
    if (may_replace(daemon_set, pod)) plan.remove.push_back(pod);
  }
  std::vector<kube::Pod> fresh;
  for (const std::string& node : plan.create_on) fresh.push_back(wanted.for_node(node));
  const auto created = co_await control_.create(daemon_set, std::move(fresh));
  const auto removed = co_await control_.remove(daemon_set, std::move(plan.remove));
  co_return created ? removed : created;
}

// Replacing a pod that its kubelet rejects would otherwise be a hot loop.
bool DaemonSetController::may_replace(const Object& daemon_set, const kube::Pod& finished) {
  const std::string place = fmt::format("{} on node {}", finished.key().str(), target_node(finished));
  if (finished.phase() == "Succeeded") {
    events.normal(daemon_set, "SucceededDaemonPod",
                  fmt::format("Found succeeded daemon pod {}, will try to delete it", place));
    return true;
  }
  Failures& failures = failures_[daemon_set.key()][target_node(finished)];
  const Time now = executor.now();
  if (failures.count > 0 && now - failures.last > 2 * kFailedPodBackOff.longest) failures.count = 0;
  const Duration early = failures.count == 0 ? 0s : failures.last + kFailedPodBackOff.after(failures.count) - now;
  if (early > 0s) {
    queue.add_after(daemon_set.key(), early, Wait::Retry);
    return false;
  }
  failures = {failures.count + 1, now};
  executor.reach(kFailedDaemonPod);
  events.warning(daemon_set, "FailedDaemonPod", fmt::format("Found failed daemon pod {}, will try to kill it", place));
  return true;
}

}  // namespace fauxlet::fakes::controllers
