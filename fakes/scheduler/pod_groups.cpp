#include "fakes/scheduler/pod_groups.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "fakes/platform/gated_kinds.hpp"
#include "fakes/platform/releases.hpp"
#include "fauxlet/core/time.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

PodGroups::PodGroups(const Features& features, Executor& executor, kube::Client& api, kube::Informers& informers,
                     const Cluster& cluster)
    : features_(features), executor_(executor), api_(api), informers_(informers), cluster_(cluster) {}

void PodGroups::follow(std::function<void(const std::string&)> wake) {
  const std::optional<kube::Resource> resource = pod_groups(features_);
  if (!resource) return;
  informers_.of(kube::kPods).add_index("group", kube::pod_group_index);
  groups_ = &informers_.of(*resource);
  groups_->on_change([this, wake = std::move(wake)](const kube::Object& before, const kube::Object& after) {
    if (!after) reported_.erase(before.uid());
    if (!after || before.spec() == after.spec()) return;
    for (const kube::Object& pod : pods_of(after)) wake(pod.uid());
  });
}

kube::Object PodGroups::group_of(const kube::Pod& pod) const {
  return groups_ == nullptr ? kube::Object() : groups_->get({pod.ns(), kube::pod_group_name(pod)});
}

bool PodGroups::awaits_group(const kube::Pod& pod) const {
  return groups_ != nullptr && !kube::pod_group_name(pod).empty() && !group_of(pod);
}

std::vector<kube::Object> PodGroups::pods_of(const kube::Object& group) const {
  return informers_.of(kube::kPods).indexed("group", group.key().str());
}

std::vector<kube::Pod> PodGroups::unplaced_pods(const kube::Object& group) const {
  std::vector<kube::Pod> unplaced;
  for (const kube::Pod pod : pods_of(group)) {
    if (pod.node_name().empty() && !cluster_.placed(pod.uid())) unplaced.push_back(pod);
  }
  return unplaced;
}

std::int64_t PodGroups::placed_count(const kube::Object& group) const {
  return std::ranges::count_if(pods_of(group),
                               [&](const kube::Object& pod) { return cluster_.placed(pod.uid()) != nullptr; });
}

std::int64_t PodGroups::missing_from_gang(const kube::Object& group) const {
  const std::int64_t least = group.spec()["schedulingPolicy"]["gang"]["minCount"].integer();
  if (least == 0 || !features_.enabled(Gate::GangScheduling)) return 0;
  return std::max<std::int64_t>(least - placed_count(group), 0);
}

void PodGroups::report(const kube::Object& group, const std::string& refusal) {
  const char* const type =
      releases::kPodGroupIsInitiallyScheduled.in(features_) ? "PodGroupInitiallyScheduled" : "PodGroupScheduled";
  if (!group || group.condition_is_true(type)) return;
  const auto [last, first_time] = reported_.try_emplace(group.uid(), refusal);
  if (!first_time && (last->second.empty() || last->second == refusal)) return;
  last->second = refusal;
  const Json condition = Json::map({{"type", type},
                                    {"status", refusal.empty() ? "True" : "False"},
                                    {"reason", refusal.empty() ? "Scheduled" : "Unschedulable"},
                                    {"message", refusal},
                                    {"lastTransitionTime", format_time(executor_.now())}});
  executor_.spawn(write_condition(group, condition));
}

Task<> PodGroups::write_condition(kube::Object group, Json condition) {
  Json patch;
  patch.set_at({"metadata", "uid"}, group.uid());
  patch.edit_at({"status", "conditions"}).push(std::move(condition));
  const auto reply = co_await api_.patch_status(groups_->resource(), group.key(), kube::PatchType::Strategic, patch);
  if (!reply) reported_.erase(group.uid());
}

}  // namespace fauxlet::fakes::scheduler
