#include "fakes/scheduler/placement/diagnosis.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

constexpr std::string_view kNothingToDeallocate = "no new claims to deallocate";

/// Sorted as text, counts included, as Kubernetes does.
std::string list_reasons(const std::map<std::string_view, std::size_t>& histogram) {
  std::vector<std::string> parts;
  for (const auto& [reason, nodes] : histogram) {
    if (nodes > 0) parts.push_back(fmt::format("{} {}", nodes, reason));
  }
  std::ranges::sort(parts);
  return join(parts, ", ");
}

bool may_preempt(const PodProfile& pod) { return pod.pod.spec()["preemptionPolicy"] != "Never"; }

}  // namespace

Refusal Diagnosis::ruled_out(const PodProfile& pod, std::size_t nodes, std::string_view reason) {
  const Diagnosis empty(pod, nodes);
  return {.message = fmt::format("{} {}, {}", empty.headline(reason), kNothingToDeallocate, empty.preemption_verdict()),
          .obstacles = {Obstacle::Devices}};
}

void Diagnosis::add(const NodeState& node, const Rejection& rejection) {
  ++rejected_;
  obstacles_.add({rejection.obstacle});
  for (const std::string_view reason : rejection.reasons) ++reasons_[reason];
  if (!rejection.eviction_helps) return;
  const auto lower = [&](const PodProfile* other) { return other->priority < pod_.priority; };
  ++(std::ranges::any_of(node.pods, lower) ? with_victims_ : without_victims_);
}

Refusal Diagnosis::conclude(bool wants_devices, const kube::ResourceClaim& deallocate) const {
  Histogram reasons = reasons_;
  reasons["node(s) didn't satisfy plugin(s) [NodeAffinity]"] = nodes_ - rejected_;
  std::string_view about_claims = wants_devices ? "still not schedulable" : kNothingToDeallocate;
  if (deallocate) about_claims = "deallocation of ResourceClaim completed";

  Refusal refusal{
      .message = fmt::format("{} {}, {}", headline(list_reasons(reasons)), about_claims, preemption_verdict()),
      .obstacles = obstacles_,
      .deallocate = deallocate,
      .might_preempt = with_victims_ > 0 && may_preempt(pod_)};
  refusal.obstacles.add({Obstacle::NodeRules});
  return refusal;
}

std::string Diagnosis::headline(std::string_view reasons) const {
  return fmt::format("0/{} nodes are available: {}.", nodes_, reasons);
}

std::string Diagnosis::preemption_verdict() const {
  if (!may_preempt(pod_)) return "preemption: not eligible due to preemptionPolicy=Never.";
  const Histogram verdicts{{"No preemption victims found for incoming pod", without_victims_},
                           {"Preemption is not modelled by fauxlet", with_victims_},
                           {"Preemption is not helpful for scheduling", nodes_ - without_victims_ - with_victims_}};
  return "preemption: " + headline(list_reasons(verdicts));
}

}  // namespace fauxlet::fakes::scheduler
