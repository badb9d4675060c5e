#include "fakes/controllers/statefulset/stateful_set_controller.hpp"

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/volumes/claim_users.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::controllers {
namespace {

bool has_identity(const kube::Pod& pod) { return pod.labels()[kube::kStatefulPodNameLabel] == pod.name(); }

Task<> note_failure(Task<Result<>> action, Result<>& outcome) {
  const Result<> done = co_await action;
  if (outcome) outcome = done;
}

}  // namespace

StatefulSetController::StatefulSetController(Context& context)
    : Controller(context, "statefulset-controller", 5),
      sets_(context.caches.of(kube::kStatefulSets)),
      pods_(context.caches.of(kube::kPods)),
      family_(context, queue, kube::kStatefulSets, kube::kPods),
      history_(context, queue, kube::kStatefulSets, "controller.kubernetes.io/hash"),
      claims_(context, events) {
  family_.require([](const Object& set, const Object& pod) { return ordinal_of(set, pod).has_value(); });
  index_by_volume_claim(pods_);
  pods_.on_change([this](const Object& before, const Object& after) {
    reopen(before);
    reopen(after);
  });
  context.caches.of(kube::kPersistentVolumeClaims).on_change([this](const Object& before, const Object& after) {
    for (const kube::Pod& pod : users_of_claim(pods_, (after ? after : before).key())) {
      reopen(pod);
      if (!after && pod.phase() == "Pending" && pod.controller()["kind"] == kube::kStatefulSets.kind)
        queue.add({pod.ns(), pod.controller()["name"].str()});
    }
  });
}

void StatefulSetController::reopen(const Object& pod) {
  if (steady_.empty() || pod.controller()["kind"] != kube::kStatefulSets.kind) return;
  if (const auto found = steady_.find({pod.ns(), pod.controller()["name"].str()}); found != steady_.end())
    found->second.reopen(pod);
}

bool StatefulSetController::is_in_order(const Object& set, const kube::Pod& pod) const {
  return has_identity(pod) && claims_.are_in_order(set, pod);
}

Task<Outcome> StatefulSetController::reconcile(Key key) {
  const Object set = sets_.get(key);
  if (!set || set.deleting()) {
    set_deadline(key, std::nullopt);
    steady_.erase(key);
    co_return Outcome::done();
  }
  // The count goes into a revision's name, which must not change when the first status is written.
  Object counted = set;
  counted.edit().edit("status").set("collisionCount", set.status()["collisionCount"].integer());
  auto history = co_await history_.record(counted);
  if (!history) co_return history;
  SteadyPods& steady = steady_[key];
  if (!steady.is_for(set)) steady = SteadyPods(set, pods_);
  std::vector<Object> open = steady.begin_pass(history->current, pods_);
  const std::int64_t steady_before = steady.size();
  const auto pods = co_await family_.gather_among(set, std::move(open));
  if (!pods) co_return pods;
  if (steady.size() != steady_before) {
    // A pod that changed while others were adopted or released is in neither group.
    queue.add(key);
    co_return Outcome::done();
  }

  StatefulRevisions revisions{history->current, history->current};
  if (const auto kept = std::ranges::find(history->old, set.status()["currentRevision"].str(), &Object::name);
      kept != history->old.end()) {
    revisions.current = *kept;
    history->old.erase(kept);
  }
  StatefulPlan plan = plan_stateful_set(set, revisions, steady, *pods, executor.now());
  for (const kube::Pod& pod : plan.serving) {
    if (pods_.get(pod.key()) == pod && is_in_order(set, pod)) steady.settle(pod);
  }
  set_deadline(key, plan.recheck);
  const Json status = plan.status;
  const Result<> acted = co_await carry_out(set, std::move(plan));
  const auto written = co_await write_status(api, kube::kStatefulSets, set, status);
  if (!acted) co_return acted;
  if (!written) co_return unless_gone(written);
  co_return co_await history_.prune(set, history->old);
}

// A pod that is scaled away goes only after its claims have been handed to it.
Task<Result<>> StatefulSetController::carry_out(Object set, StatefulPlan plan) {
  std::erase_if(plan.maintain, [&](const kube::Pod& pod) { return is_in_order(set, pod); });
  const Result<> created = co_await for_each(set, std::move(plan.create), &StatefulSetController::create);
  const Result<> maintained = co_await for_each(set, std::move(plan.maintain), &StatefulSetController::maintain);
  // Finished pods go whatever else has failed, since they may be what keeps a deleted claim.
  if (!created || !maintained) std::erase_if(plan.remove, [](const kube::Pod& pod) { return !pod.finished(); });
  const Result<> removed = co_await for_each(set, std::move(plan.remove), &StatefulSetController::remove);
  if (!created) co_return created;
  co_return maintained ? removed : maintained;
}

// Batches double in size, so that a refusal costs one request and not one for each pod.
Task<Result<>> StatefulSetController::for_each(Object set, std::vector<kube::Pod> pods, Action action) {
  Result<> outcome;
  for (std::size_t next = 0; outcome && next < pods.size();) {
    std::vector<Task<>> batch;
    for (const std::size_t end = std::min(pods.size(), 2 * next + 1); next < end; ++next)
      batch.push_back(note_failure((this->*action)(set, pods[next]), outcome));
    co_await run_all(executor, std::move(batch));
  }
  co_return outcome;
}

Task<Result<>> StatefulSetController::create(Object set, kube::Pod pod) {
  if (claims_.await_collection(set, pod)) co_return Error{"a claim of pod " + pod.name() + " is yet to be collected"};
  Result<> outcome = co_await claims_.provide(set, pod);
  if (outcome) {
    const auto created = co_await api.create(kube::kPods, pod);
    outcome = as_outcome(created);
    if (!created && created.error().already_exists()) co_return outcome;
  }
  record(set, "Create", pod, outcome);
  co_return outcome;
}

Task<Result<>> StatefulSetController::maintain(Object set, kube::Pod pod) {
  const std::int64_t ordinal = ordinal_of(set, pod).value_or(0);
  const bool wanted = is_within_replicas(set, ordinal);
  Result<> outcome;
  if (wanted && pod.phase() == "Pending") outcome = co_await claims_.provide(set, pod);
  if (outcome) outcome = co_await claims_.apply_retention(set, pod);
  if (!outcome || !wanted || has_identity(pod)) co_return outcome;
  set_identity_labels(pod, ordinal);
  const auto written = co_await api.update(kube::kPods, pod);
  if (written || !written.error().conflict()) record(set, "Update", pod, as_outcome(written));
  co_return as_outcome(written);
}

Task<Result<>> StatefulSetController::remove(Object set, kube::Pod pod) {
  const auto removed = co_await api.remove(kube::kPods, pod);
  if (!removed && (removed.error().not_found() || removed.error().conflict())) co_return Result<>();
  record(set, "Delete", pod, as_outcome(removed));
  co_return as_outcome(removed);
}

void StatefulSetController::record(const Object& set, std::string_view verb, const kube::Pod& pod,
                                   const Result<>& outcome) {
  record_stateful_action(events, context.platform.features(), set, verb, pod, "", outcome);
}

}  // namespace fauxlet::fakes::controllers
