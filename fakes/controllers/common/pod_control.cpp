#include "fakes/controllers/common/pod_control.hpp"

#include <algorithm>
#include <utility>

#include "fakes/controllers/common/writes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

const Probe kDoubtResolved("controllers/pods-listed-after-lost-reply",
                           "A workload controller asked the API server what had become of its own writes");

/// A cache that lists anew never shows a pod that came and went meanwhile.
constexpr Duration kEventOverdue = 10s;

}  // namespace

kube::Pod pod_from_template(const Object& workload) {
  const Json& pattern = workload.spec()["template"];
  kube::Pod pod = Object(kube::kPods, {workload.ns(), ""});
  Json& metadata = pod.edit().edit("metadata");
  metadata.set("generateName", workload.name() + "-");
  for (const char* field : {"labels", "annotations", "finalizers"}) {
    if (!pattern["metadata"][field].empty()) metadata.set(field, pattern["metadata"][field]);
  }
  pod.edit().set("spec", pattern["spec"]);
  pod.set_controller(workload);
  return pod;
}

PodControl::PodControl(Context& context, kube::WorkQueue& queue, kube::EventRecorder& events,
                       const kube::Resource& owners)
    : executor_(context.executor),
      api_(context.api),
      queue_(queue),
      events_(events),
      pods_(context.caches.of(kube::kPods)) {
  pods_.on_change([this](const Object& before, const Object& after) { on_pod(before, after); });
  context.caches.of(owners).on_change([this](const Object& before, const Object& after) {
    if (!after) unseen_by_owner_uid_.erase(before.uid());
  });
}

Task<ApiResult<bool>> PodControl::caught_up(Object owner) {
  const auto found = unseen_by_owner_uid_.find(owner.uid());
  if (found != unseen_by_owner_uid_.end() && found->second.in_doubt) {
    const auto resolved = co_await resolve_doubt(owner);
    if (!resolved) co_return resolved.error();
  }
  co_return !unseen_by_owner_uid_.contains(owner.uid());
}

Task<ApiResult<>> PodControl::create(Object owner, std::vector<kube::Pod> pods) {
  for (std::size_t next = 0; next < pods.size();) {
    std::vector<Task<ApiResult<>>> batch;
    const std::size_t end = std::min(pods.size(), 2 * next + 1);
    for (; next < end; ++next) batch.push_back(create_one(owner, std::move(pods[next])));
    const auto created = co_await all_of(executor_, std::move(batch));
    if (created) continue;
    co_return created.error().has_cause("NamespaceTerminating") ? ApiResult<>() : created;
  }
  co_return ApiResult<>();
}

Task<ApiResult<>> PodControl::remove(Object owner, std::vector<kube::Pod> pods) {
  std::vector<Task<ApiResult<>>> deletions;
  for (kube::Pod& pod : pods) deletions.push_back(remove_one(owner, std::move(pod)));
  return all_of(executor_, std::move(deletions));
}

Task<ApiResult<>> PodControl::create_one(Object owner, kube::Pod pod) {
  const auto created = co_await api_.create(kube::kPods, pod);
  if (!created) {
    doubt_if_unanswered(owner, created.error());
    if (!created.error().has_cause("NamespaceTerminating")) {
      events_.warning(owner, "FailedCreate", "Error creating: " + created.error().message);
    }
    co_return created.error();
  }
  expect_creation(owner, *created);
  events_.normal(owner, "SuccessfulCreate", "Created pod: " + created->name());
  co_return ApiResult<>();
}

Task<ApiResult<>> PodControl::remove_one(Object owner, kube::Pod pod) {
  const auto removed = co_await api_.remove(kube::kPods, pod);
  if (!removed && !removed.error().not_found()) {
    doubt_if_unanswered(owner, removed.error());
    events_.warning(owner, "FailedDelete", "Error deleting: " + removed.error().message);
    co_return removed;
  }
  expect_deletion(owner, pod);
  if (removed) events_.normal(owner, "SuccessfulDelete", "Deleted pod: " + pod.name());
  co_return ApiResult<>();
}

Task<ApiResult<>> PodControl::resolve_doubt(Object owner) {
  const kube::Selection everything;
  const auto live = co_await api_.list(kube::kPods, owner.ns(), everything);
  if (!live) co_return live.error();
  executor_.reach(kDoubtResolved);
  unseen_by_owner_uid_.erase(owner.uid());
  std::set<std::string> staying;
  for (const Object& pod : live->items) {
    if (pod.deleting()) continue;
    staying.insert(pod.uid());
    if (pod.controlled_by(owner)) expect_creation(owner, pod);
  }
  for (const Object& pod : pods_.controlled_by(owner.uid())) {
    if (pod.ns() == owner.ns() && !staying.contains(pod.uid())) expect_deletion(owner, pod);
  }
  co_return ApiResult<>();
}

void PodControl::expect_creation(const Object& owner, const Object& pod) {
  if (pods_.get(pod.key()).uid() != pod.uid()) unseen_of(owner).creations.insert(pod.uid());
}

void PodControl::expect_deletion(const Object& owner, const Object& pod) {
  const Object cached = pods_.get(pod.key());
  if (cached.uid() == pod.uid() && !cached.deleting()) unseen_of(owner).deletions.insert(pod.uid());
}

void PodControl::doubt_if_unanswered(const Object& owner, const kube::ApiError& error) {
  if (error.code == 0 || error.code >= 500) unseen_of(owner).in_doubt = true;
}

PodControl::Unseen& PodControl::unseen_of(const Object& owner) {
  Unseen& unseen = unseen_by_owner_uid_[owner.uid()];
  if (!unseen.overdue.active()) {
    unseen.overdue = executor_.after(kEventOverdue, Wait::Retry, [this, &unseen, key = owner.key()] {
      unseen.in_doubt = true;
      queue_.add(key);
    });
  }
  return unseen;
}

void PodControl::on_pod(const Object& before, const Object& after) {
  if (unseen_by_owner_uid_.empty()) return;
  const Object& pod = before ? before : after;
  const auto found = unseen_by_owner_uid_.find(pod.controller()["uid"].str());
  if (found == unseen_by_owner_uid_.end()) return;
  found->second.creations.erase(pod.uid());
  if (!after || after.deleting()) found->second.deletions.erase(pod.uid());
  if (found->second.empty()) unseen_by_owner_uid_.erase(found);
}

}  // namespace fauxlet::fakes::controllers
