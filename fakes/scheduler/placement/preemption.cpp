#include "fakes/scheduler/placement/preemption.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "fakes/scheduler/placement/diagnosis.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

using Residents = std::vector<std::shared_ptr<const PodProfile>>;

constexpr std::size_t kEnoughCandidates = 100;

std::optional<Rejection> try_node(Cluster& cluster, const Applicant& applicant, const NodeState& node, Time now) {
  // The pod has passed this stage once, and evictions do not affect it.
  Filters filters = *Filters::prepare(cluster, applicant, now);
  const Result<DeviceChoice, Rejection> verdict = filters.check(node);
  if (verdict) return std::nullopt;
  return verdict.error();
}

/// The most important first: by priority, and then by age.
Residents lesser_residents(const Cluster& cluster, const NodeState& node, std::int64_t priority) {
  Residents lesser;
  for (const PodProfile* pod : node.pods) {
    if (pod->priority < priority) lesser.push_back(cluster.placed(pod->pod.uid()));
  }
  std::ranges::stable_sort(lesser, {}, [](const auto& pod) { return std::pair(-pod->priority, pod->pod.created()); });
  return lesser;
}

/// Removes all lesser pods, and then puts back each that leaves the applicant room.
Result<Residents, Rejection> choose_victims(Cluster& cluster, const Applicant& applicant, const NodeState& node,
                                            Time now) {
  const Residents lesser = lesser_residents(cluster, node, applicant.profile.priority);
  if (lesser.empty()) return Rejection{.reasons = {"No preemption victims found for incoming pod"}};
  for (const auto& pod : lesser) cluster.remove(pod->pod.uid());
  const std::optional<Rejection> hopeless = try_node(cluster, applicant, node, now);

  Residents victims;
  for (const auto& pod : lesser) {
    cluster.place(pod, node.node.name());
    if (hopeless || !try_node(cluster, applicant, node, now)) continue;
    cluster.remove(pod->pod.uid());
    victims.push_back(pod);
  }
  for (const auto& pod : victims) cluster.place(pod, node.node.name());
  if (hopeless) return *hopeless;
  return victims;
}

/// Lower is better: the highest priority, then how many, their priorities together, and the age of the first.
auto harm_of(const Residents& victims) {
  std::int64_t priorities = 0;
  for (const auto& pod : victims) priorities += pod->priority;
  return std::tuple(victims.front()->priority, victims.size(), priorities,
                    -victims.front()->pod.created().time_since_epoch());
}

}  // namespace

Result<Nomination> plan_preemption(Cluster& cluster, const Applicant& applicant,
                                   const std::vector<const NodeState*>& crowded, Time now) {
  if (applicant.profile.pod.spec()["preemptionPolicy"] == "Never") {
    return Error{"not eligible due to preemptionPolicy=Never."};
  }
  Diagnosis diagnosis;
  std::vector<std::pair<const NodeState*, Residents>> candidates;
  for (const NodeState* node : crowded) {
    Result<Residents, Rejection> victims = choose_victims(cluster, applicant, *node, now);
    if (!victims) {
      diagnosis.add(*node, victims.error());
    } else if (!victims->empty()) {
      candidates.emplace_back(node, *std::move(victims));
    }
    if (candidates.size() == kEnoughCandidates) break;
  }
  if (candidates.empty()) {
    return Error{diagnosis.summary(cluster.nodes().size(), "Preemption is not helpful for scheduling")};
  }

  const auto best = std::ranges::min_element(candidates, {}, [](const auto& each) { return harm_of(each.second); });
  Nomination nomination{.node = best->first->node.name()};
  for (const auto& victim : best->second) nomination.victims.push_back(victim->pod);
  return nomination;
}

}  // namespace fauxlet::fakes::scheduler
