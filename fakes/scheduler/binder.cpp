#include "fakes/scheduler/binder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <utility>

#include "fakes/scheduler/filters/binding_conditions.hpp"
#include "fakes/scheduler/live_read.hpp"
#include "fauxlet/core/probe.hpp"
#include "fauxlet/core/waiting.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr Duration kConditionPoll = 5s;

const Probe kWaitedForConditions{"scheduler/binding-conditions-awaited",
                                 "A pod waited for its devices' binding conditions."};
const Probe kBindingUndone{"scheduler/binding-undone", "Binding a pod failed, and its reservations were taken back."};

/// The name is chosen here, as the API server would, so that the claim can be found if the reply is lost.
void name_extended_claim(kube::ResourceClaim& claim, Random& random) {
  constexpr std::size_t kSuffix = 5;
  const std::string prefix = claim.metadata()["generateName"].str().substr(0, 63 - kSuffix);
  claim.edit().set_at({"metadata", "name"}, prefix + random.name_suffix(kSuffix));
}

bool waits_for_conditions(const ClaimPlan& plan) {
  return has_binding_conditions(plan.allocation.is_null() ? plan.claim.allocation() : plan.allocation);
}

}  // namespace

Binder::Binder(Executor& executor, kube::Client& api, kube::EventRecorder& events, const Cluster& cluster,
               ClaimCache& cache, ClaimWriter& writer, VolumeBinder& volumes)
    : executor_(executor),
      api_(api),
      events_(events),
      cluster_(cluster),
      cache_(cache),
      writer_(writer),
      volumes_(volumes) {}

Task<Result<>> Binder::bind(kube::Pod pod, Placement placement) {
  if (!placement.extended_mappings.is_null()) name_extended_claim(placement.claims.back().claim, executor_.random());
  for (const ClaimPlan& plan : placement.claims) {
    if (!plan.allocation.is_null()) cache_.set_pending(plan.claim.key(), plan.allocation);
  }
  volumes_.assume(placement.volumes);
  return bind_or_undo(std::move(pod), std::move(placement));
}

void Binder::recheck_conditions() {
  for (const auto& [uid, changed] : waiting_) changed.set(true);
}

Task<Result<>> Binder::bind_or_undo(kube::Pod pod, Placement placement) {
  if (!placement.volumes.empty()) {
    const Result<> bound = co_await volumes_.bind(pod, placement.node, placement.volumes);
    if (!bound) {
      for (const ClaimPlan& plan : placement.claims) {
        if (!plan.allocation.is_null()) cache_.set_pending(plan.claim.key(), Json());
      }
      co_return Error{"running PreBind plugin \"VolumeBinding\": " + bound.error().message};
    }
  }
  Result<> outcome = co_await prepare(pod, placement);
  if (outcome) {
    outcome = co_await post_binding(pod, placement.node);
  } else {
    outcome = Error{"running PreBind plugin \"DynamicResources\": " + outcome.error().message};
  }

  if (!outcome) {
    // The pod may be bound in spite of the error, and must then keep its claims. Those of a pod that is gone are
    // left to the claim controller, which deallocates them too.
    const kube::Pod live = co_await read_live(executor_, api_, kube::kPods, pod.key());
    if (live.uid() != pod.uid()) co_return outcome;
    if (live.node_name().empty()) {
      if (live.deleting()) co_return outcome;
      executor_.reach(kBindingUndone);
      for (const ClaimPlan& plan : placement.claims) {
        const Result<> undone = co_await writer_.unreserve(plan.claim, pod);
        if (!undone) executor_.log(undone.error().message);
      }
      co_return outcome;
    }
    if (live.node_name() != placement.node) co_return Result<>();
  }
  events_.normal(pod, "Scheduled", fmt::format("Successfully assigned {} to {}", pod.key().str(), placement.node));
  co_return Result<>();
}

Task<Result<>> Binder::prepare(const kube::Pod& pod, Placement& placement) {
  Result<> outcome;
  for (ClaimPlan& plan : placement.claims) {
    if (outcome && plan.claim.uid().empty()) {
      const Result<kube::ResourceClaim> created = co_await writer_.create(plan.claim);
      if (created) plan.claim = *created;
      if (!created) outcome = created.error();
    }
    if (outcome) outcome = co_await writer_.reserve(plan, pod);
    if (!plan.allocation.is_null()) cache_.set_pending(plan.claim.key(), Json());
  }
  if (outcome) outcome = co_await record_claims(pod, placement);
  if (outcome && std::ranges::any_of(placement.claims, waits_for_conditions)) {
    outcome = co_await wait_for_devices(pod, placement);
  }
  co_return outcome;
}

/// Notes the claim for extended resources and the node-allocatable claims in the pod's status. Also clears what an
/// earlier attempt left, if this node needs no such claim.
Task<Result<>> Binder::record_claims(const kube::Pod& pod, const Placement& placement) {
  Json status;
  if (!placement.extended_mappings.is_null()) {
    status.set("extendedResourceClaimStatus", Json::map({{"resourceClaimName", placement.claims.back().claim.name()},
                                                         {"requestMappings", placement.extended_mappings}}));
  } else if (!pod.extended_resource_claim().is_null()) {
    status.set("extendedResourceClaimStatus", Json());
  }
  const char* const what = status.is_null() ? "NodeAllocatableResourceClaimStatuses" : "ExtendedResourceClaimStatus";
  if (!placement.claimed.is_null() || pod.status().has(kNodeAllocatableStatuses))
    status.set(kNodeAllocatableStatuses, placement.claimed);
  if (status.is_null()) co_return Result<>();

  Json patch;
  patch.set_at({"metadata", "uid"}, pod.uid()).set("status", status);
  const auto reply = co_await api_.patch_status(kube::kPods, pod.key(), kube::PatchType::Merge, patch);
  if (reply) co_return Result<>();
  co_return Error{fmt::format("update pod {} {}: {}", pod.key().str(), what, reply.error().message)};
}

/// Kubernetes polls; this sleeps through the polls that would find nothing new.
Task<Result<>> Binder::wait_for_devices(const kube::Pod& pod, const Placement& placement) {
  executor_.reach(kWaitedForConditions);
  events_.normal(pod, "BindingConditionsPending",
                 "waiting for binding conditions for device on node " + placement.node);
  const Time start = executor_.now();
  Time deadline = start + kBindingTimeout;
  for (const ClaimPlan& plan : placement.claims) {
    if (!waits_for_conditions(plan)) continue;
    deadline = std::min(deadline, binding_deadline(cache_.get(plan.claim.key())).value_or(deadline));
  }

  for (;;) {
    const Result<bool> ready = devices_ready(pod, placement);
    if (ready.value_or(false)) co_return Result<>();
    if (executor_.now() >= start + kBindingTimeout) co_return Error{"device binding timeout"};
    if (!ready) co_return ready.error();

    const Promise<bool> changed(executor_);
    const Duration left = (deadline > executor_.now() ? deadline : start + kBindingTimeout) - executor_.now();
    // A time-out leads to another attempt, so it may repeat for ever.
    const Timer time_out = executor_.after(left, Wait::Retry, [changed] { changed.set(false); });
    waiting_.insert_or_assign(pod.uid(), changed);
    co_await changed.future();
    waiting_.erase(pod.uid());
    const Duration past_poll = (executor_.now() - start) % kConditionPoll;
    if (past_poll > 0s) co_await sleep(executor_, kConditionPoll - past_poll, Wait::Deadline);
  }
}

Result<bool> Binder::devices_ready(const kube::Pod& pod, const Placement& placement) const {
  if (!cluster_.placed(pod.uid())) return Error{fmt::format("pod {} is gone", pod.key().str())};
  bool all_ready = true;
  for (const ClaimPlan& plan : placement.claims) {
    const kube::ResourceClaim claim = cache_.get(plan.claim.key());
    if (!kube::is_reserved_for(claim, pod)) {
      return Error{fmt::format("claim {} is no longer reserved for the pod", plan.claim.name())};
    }
    const Result<bool> ready = ready_for_binding(claim, executor_.now());
    if (!ready) return ready;
    all_ready &= *ready;
  }
  return all_ready;
}

Task<Result<>> Binder::post_binding(const kube::Pod& pod, const std::string& node) {
  const Json metadata = Json::map({{"name", pod.name()}, {"namespace", pod.ns()}, {"uid", pod.uid()}});
  const Json target = Json::map({{"kind", "Node"}, {"name", node}});
  kube::Request request{
      .verb = kube::Verb::Create,
      .resource = kube::kPods,
      .key = pod.key(),
      .subresource = "binding",
      .body = Json::map({{"apiVersion", "v1"}, {"kind", "Binding"}, {"metadata", metadata}, {"target", target}})};
  const kube::ApiResult<kube::Response> reply = co_await api_.send(std::move(request));
  if (reply) co_return Result<>();
  co_return Error{"running Bind plugin \"DefaultBinder\": " + reply.error().message};
}

}  // namespace fauxlet::fakes::scheduler
