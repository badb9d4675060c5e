#include "fakes/scheduler/eviction.hpp"

#include <fmt/format.h>

#include <string_view>

#include "fauxlet/core/probe.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr std::string_view kDisruptionTarget = "DisruptionTarget";
constexpr std::string_view kPreemptionReason = "PreemptionByScheduler";

const Probe kPodPreempted{"scheduler/preemption", "A pod was evicted to make room for one of higher priority."};

Json preemption_patch(const kube::Pod& victim, Time now) {
  const Json condition = Json::map({{"type", kDisruptionTarget},
                                    {"status", "True"},
                                    {"reason", kPreemptionReason},
                                    {"message", "default-scheduler: preempting to accommodate a higher priority pod"},
                                    {"observedGeneration", victim.generation()},
                                    {"lastTransitionTime", format_time(now)}});
  Json patch;
  patch.set_at({"metadata", "uid"}, victim.uid());
  patch.set_at({"status", "conditions"}, Json::list({condition}));
  return patch;
}

}  // namespace

Task<Result<>> evict_victims(Executor& executor, kube::Client& api, kube::EventRecorder& events, kube::Pod preemptor,
                             Nomination nomination) {
  for (const kube::Pod& victim : nomination.victims) {
    if (victim.deleting()) continue;
    const Json patch = preemption_patch(victim, executor.now());
    const auto marked = co_await api.patch_status(kube::kPods, victim.key(), kube::PatchType::Strategic, patch);
    if (!marked && !marked.error().not_found()) co_return Error{marked.error().message};
    const kube::ApiResult<> removed = co_await api.remove(kube::kPods, victim);
    if (!removed && !removed.error().not_found()) co_return Error{removed.error().message};
    executor.reach(kPodPreempted);
    events.normal(victim, "Preempted", fmt::format("Preempted by pod {} on node {}", preemptor.uid(), nomination.node));
  }
  co_return Result<>();
}

bool is_being_preempted(const kube::Pod& pod) {
  return pod.deleting() && pod.condition(kDisruptionTarget)["reason"] == kPreemptionReason;
}

}  // namespace fauxlet::fakes::scheduler
