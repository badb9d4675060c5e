#include "fakes/kubelet/pods/pod_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>
#include <utility>

#include "fakes/kubelet/pods/orphans.hpp"
#include "fakes/kubelet/pods/pod_status.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kPodRejected("kubelet/pod-rejected", "A kubelet refuses a pod that is bound to its node");

constexpr Duration kPreemptionPatience = 45s;

std::optional<PodRejection> first_misfit(const kube::Pod& pod, const Room& room) {
  auto misfit = check_resources(pod, room);
  return misfit ? misfit : check_placement(pod, room);
}

}  // namespace

PodSet::PodSet(Context& context, Managers managers, ClaimAdmission claim_admission)
    : context_(context),
      managers_(managers),
      informer_(context.executor, context.api, kube::kPods, "",
                {.labels = "", .fields = "spec.nodeName=" + context.host.name()}),
      arrival_(context.executor) {
  if (claim_admission != ClaimAdmission::None) {
    using Reads = admission::ClaimReservation::Reads;
    reservations_.emplace(context.executor, context.api,
                          claim_admission == ClaimAdmission::Live ? Reads::Live : Reads::Cached);
  }
  informer_.on_change([this](const kube::Object& before, const kube::Object& after) { on_change(before, after); });
  runtime_watch_ = context.runtime.on_change(context.executor, [this](const std::string& pod_uid) {
    const auto entry = pods_.find(pod_uid);
    if (entry != pods_.end() && entry->second.admitted) entry->second.worker->on_runtime_change();
  });
}

Task<> PodSet::run() {
  co_await informer_.synced();
  std::set<std::string> known;
  for (const std::shared_ptr<PodWorker>& worker : line_) known.insert(worker->pod().uid());
  clear_orphans(context_, managers_.claims, managers_.volumes, known);

  // After a restart the older pods come first, and of equals those that already run.
  std::ranges::stable_sort(line_, {}, [this](const std::shared_ptr<PodWorker>& worker) {
    return std::pair(worker->pod().created(), context_.runtime.pod(worker->pod().uid()) == nullptr);
  });
  while (true) {
    while (line_.empty()) co_await arrival_.wait();
    const std::shared_ptr<PodWorker> worker = std::move(line_.front());
    line_.pop_front();

    const kube::Pod pod = worker->pod();
    std::optional<PodRejection> refusal;
    if (pods_.contains(pod.uid()) && !pod.finished()) refusal = co_await admit(pod);
    if (refusal) context_.executor.reach(kPodRejected);
    if (pods_.contains(pod.uid())) pods_.at(pod.uid()).admitted = !refusal && !pod.finished();
    context_.executor.spawn(PodWorker::run(worker, refusal));
  }
}

Task<> PodSet::follow_device_health(Signal& changed) {
  while (true) {
    co_await changed.wait();
    for (const auto& [uid, entry] : pods_) {
      if (holds_resources(uid)) entry.worker->on_device_health_change();
    }
  }
}

std::vector<kube::Pod> PodSet::residents() const {
  std::vector<kube::Pod> pods;
  for (const auto& [uid, entry] : pods_) {
    if (holds_resources(uid)) pods.push_back(entry.worker->pod());
  }
  return pods;
}

void PodSet::on_change(const kube::Pod& before, const kube::Pod& after) {
  if (!before) {
    line_.push_back(std::make_shared<PodWorker>(context_, managers_, after));
    pods_[after.uid()].worker = line_.back();
    arrival_.notify();
  } else if (after) {
    pods_.at(after.uid()).worker->on_update(before, after);
  } else {
    pods_.extract(before.uid()).mapped().worker->on_removal();
  }
}

Task<std::optional<PodRejection>> PodSet::admit(kube::Pod pod) {
  if (auto unsupported = check_platform(pod)) co_return unsupported;
  if (reservations_) {
    const Result<> reserved = co_await reservations_->admit(pod);
    if (!reserved) co_return PodRejection{std::string(admission::kClaimNotReserved), reserved.error().message};
  }

  // A pod that is still in line may be running since before a restart, and keeps its devices.
  const std::function<bool(const std::string&)> keeps_devices = [this, uid = pod.uid()](const std::string& other) {
    const auto is_other = [&](const std::shared_ptr<PodWorker>& worker) { return worker->pod().uid() == other; };
    return other == uid || holds_resources(other) || std::ranges::any_of(line_, is_other);
  };
  const Result<> allocated = co_await managers_.devices.allocate(pod, keeps_devices);
  if (!allocated) {
    co_return PodRejection{"UnexpectedAdmissionError",
                           fmt::format("Allocate failed due to {}, which is unexpected", allocated.error().message)};
  }
  co_return co_await check_fit(pod);
}

Task<std::optional<PodRejection>> PodSet::check_fit(kube::Pod pod) {
  if (!first_misfit(pod, free_room())) co_return std::nullopt;
  // A refusal is final, so it must not rest on a stale Node.
  co_await managers_.node.refresh();
  const Room room = free_room();
  if (!is_critical(pod)) co_return first_misfit(pod, room);
  if (auto misplaced = check_placement(pod, room)) co_return misplaced;
  if (!check_resources(pod, room)) co_return std::nullopt;

  std::vector<kube::Pod> victims = choose_victims(pod, room);
  if (victims.empty()) {
    co_return PodRejection{
        "UnexpectedAdmissionError",
        "Unexpected error while attempting to recover from admission failure: preemption: error finding "
        "a set of pods to preempt: no set of running pods found to reclaim resources"};
  }
  co_await preempt(std::move(victims));
  co_return std::nullopt;
}

Task<> PodSet::preempt(std::vector<kube::Pod> victims) {
  const PodRejection verdict{std::string(kPreempting), "Preempted in order to admit critical pod"};
  for (const kube::Pod& victim : victims) {
    if (!holds_resources(victim.uid())) continue;
    const std::shared_ptr<PodWorker> worker = pods_.at(victim.uid()).worker;
    context_.events.warning(victim, verdict.reason, verdict.message);
    worker->evict(verdict);
    co_await worker->stopped().wait_for(kPreemptionPatience, Wait::Deadline);
  }
}

bool PodSet::holds_resources(const std::string& pod_uid) const {
  const auto entry = pods_.find(pod_uid);
  return entry != pods_.end() && entry->second.admitted && !entry->second.worker->stopped().is_open();
}

Room PodSet::free_room() const {
  Room room{managers_.node.node(), {}, {}};
  room.allocatable = kube::to_resource_list(room.node.allocatable());
  std::erase_if(room.allocatable, [&](const auto& entry) { return managers_.devices.manages(entry.first); });
  room.residents = residents();
  return room;
}

}  // namespace fauxlet::fakes::kubelet
