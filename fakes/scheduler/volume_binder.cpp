#include "fakes/scheduler/volume_binder.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::scheduler {
namespace {

constexpr Duration kVolumePoll = 1s;
constexpr Duration kVolumeBindingTimeout = 10min;

bool is_older(const kube::Object& left, const kube::Object& right) {
  return parse_integer(left.resource_version()) < parse_integer(right.resource_version());
}

}  // namespace

Task<Result<>> VolumeBinder::bind(kube::Pod pod, std::string node, VolumePlan plan) {
  VolumePlan written = plan;
  for (VolumePlan::Step& step : written.steps) {
    if (step.after == step.before) continue;
    const kube::Resource& resource = step.provisions() ? kube::kPersistentVolumeClaims : kube::kPersistentVolumes;
    const kube::ApiResult<kube::Object> stored = co_await api_.update(resource, step.after);
    if (!stored) {
      cluster_.storage().take_back(plan);
      co_return Error{stored.error().message};
    }
    step.after = *stored;
  }
  const Result<> bound = co_await await_bindings(pod, node, std::move(written));
  waiting_.erase(pod.uid());
  if (!bound) co_return Error{"binding volumes: " + bound.error().message};
  co_return bound;
}

void VolumeBinder::recheck(const std::string& pod_uid) {
  if (const auto found = waiting_.find(pod_uid); found != waiting_.end()) found->second.notify();
}

// Kubernetes polls; this sleeps through the polls that would find nothing new.
Task<Result<>> VolumeBinder::await_bindings(kube::Pod pod, std::string node, VolumePlan written) {
  Signal& changed = waiting_.try_emplace(pod.uid(), executor_).first->second;
  const Time start = executor_.now();
  for (;;) {
    co_await sleep(executor_, kVolumePoll - (executor_.now() - start) % kVolumePoll, Wait::Work);
    const Result<bool> bound = are_bound(pod, node, written);
    if (!bound) co_return bound.error();
    if (*bound) co_return Result<>();
    // A time-out leads to another attempt, so it may repeat for ever.
    const Duration left = std::max<Duration>(start + kVolumeBindingTimeout - executor_.now(), 0s);
    const bool in_time = co_await changed.wait_for(left, Wait::Retry);
    if (!in_time) co_return Error{"context deadline exceeded"};
  }
}

Result<bool> VolumeBinder::are_bound(const kube::Pod& pod, const std::string& node, const VolumePlan& written) const {
  const NodeState* state = cluster_.node(node);
  if (state == nullptr) return Error{fmt::format("failed to get node {0}: node {0} not found", quote(node))};
  if (!cluster_.placed(pod.uid()))
    return Error{fmt::format("pod does not exist any more: pod {} not found", quote(pod.name()))};
  const Storage& storage = cluster_.storage();
  for (const VolumePlan::Step& step : written.steps) {
    const kube::Object claim = storage.claim(step.claim);
    const kube::Object volume =
        storage.volumes().get(step.provisions() ? kube::volume_name_of(claim) : step.after.name());
    if (!claim || (!volume && !step.provisions())) {
      return Error{fmt::format("failed to check {}: could not find {}",
                               step.provisions() ? "provisioning pvc" : "binding",
                               quote(claim ? step.after.name() : step.claim.str()))};
    }
    if (is_older(step.provisions() ? claim : volume, step.after)) return false;
    if (step.provisions() && claim.annotations()[kube::kSelectedNode] != node) {
      return Error{fmt::format("{} for PVC {}",
                               claim.annotations().empty() ? "selectedNode annotation reset" : "provisioning failed",
                               quote(claim.name()))};
    }
    if (!kube::is_reachable_from(volume, state->labels)) {
      return Error{fmt::format("pv {} node affinity doesn't match node {}: no matching NodeSelectorTerms",
                               quote(volume.name()), quote(node))};
    }
    if (!step.provisions() && volume.spec()["claimRef"]["uid"].empty())
      return Error{"ClaimRef got reset for pv " + quote(volume.name())};
    if (!volume || !kube::is_fully_bound(claim)) return false;
  }
  return true;
}

}  // namespace fauxlet::fakes::scheduler
