#include "fakes/controllers/daemonset/daemon_set_controller.hpp"

#include <fmt/format.h>

#include <utility>

#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kFailedDaemonPod("controllers/failed-daemon-pod-replaced", "A DaemonSet removed a pod that had failed");

constexpr kube::BackOff kFailedPodBackOff{.first = 1s, .longest = 15min};

}  // namespace

DaemonSetController::DaemonSetController(Context& context)
    : Controller(context, "daemonset-controller", 8),
      daemon_sets_(context.caches.of(kube::kDaemonSets)),
      nodes_(context.caches.of(kube::kNodes)),
      control_(context, queue, events, kube::kDaemonSets),
      pods_(context, queue, kube::kDaemonSets, kube::kPods),
      history_(context, queue) {
  daemon_sets_.on_change([this](const Object& before, const Object& after) {
    if (before.generation() != after.generation()) failures_.erase(before.key());
  });
  nodes_.on_change([this](const Object& before, const Object& after) {
    if (before && after && before.labels() == after.labels() && before.spec() == after.spec()) return;
    for (const auto& [key, daemon_set] : daemon_sets_.objects()) pods_.wake(key, nodes_.objects().size());
  });
}

Task<Outcome> DaemonSetController::reconcile(Key key) {
  const Object daemon_set = daemon_sets_.get(key);
  if (!daemon_set || daemon_set.deleting()) co_return Outcome::done();
  const auto revisions = co_await history_.record(daemon_set);
  if (!revisions) co_return revisions;
  const auto caught_up = co_await control_.caught_up(daemon_set);
  if (!caught_up || !*caught_up) co_return caught_up;
  const auto pods = co_await pods_.gather(daemon_set);
  if (!pods) co_return pods;

  const DaemonPod wanted(daemon_set, revisions->current_hash);
  DaemonPlan plan = plan_daemon_set(daemon_set, wanted, nodes_.all(), *pods, executor.now());
  if (plan.recheck) queue.add_after(key, *plan.recheck, Wait::Deadline);
  Json status = plan.status;
  status.set("observedGeneration", daemon_set.generation());

  auto acted = co_await carry_out(daemon_set, wanted, std::move(plan));
  if (acted) acted = co_await history_.prune(daemon_set, revisions->old, *pods);
  const auto written = co_await write_status(api, kube::kDaemonSets, daemon_set, status);
  co_return acted ? unless_gone(written) : acted;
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
