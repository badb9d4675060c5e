#include "fakes/scheduler/placement/preemption.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "fakes/common/disruption_budget.hpp"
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
void sort_by_importance(Residents& pods) {
  std::ranges::stable_sort(pods, {}, [](const auto& pod) { return std::pair(-pod->priority, pod->pod.created()); });
}

Residents lesser_residents(const Cluster& cluster, const NodeState& node, std::int64_t priority) {
  Residents lesser;
  for (const PodProfile* pod : node.pods) {
    if (pod->priority < priority) lesser.push_back(cluster.placed(pod->pod.uid()));
  }
  sort_by_importance(lesser);
  return lesser;
}

/// The pods that their disruption budgets have no room for, if they were evicted in this order.
Residents beyond_budgets(Cluster& cluster, const Residents& pods) {
  Residents beyond;
  std::map<kube::Key, std::int64_t> spent;
  for (const auto& resident : pods) {
    bool exceeds = false;
    for (const auto& [key, budget] : cluster.budgets()) {
      // Here a budget with an empty selector covers no pod.
      if (budget.spec()["selector"].empty() || !budget_covers(budget, resident->pod)) continue;
      if (budget.status()["disruptedPods"].has(resident->pod.name())) continue;
      if (++spent[key] > budget.status()["disruptionsAllowed"].integer()) exceeds = true;
    }
    if (exceeds) beyond.push_back(resident);
  }
  return beyond;
}

struct Victims {
  /// The most important first.
  Residents pods;
  std::size_t beyond_budgets = 0;
};

/// Removes all lesser pods, and then puts back each that leaves the applicant room, starting with those that a budget
/// protects.
Result<Victims, Rejection> choose_victims(Cluster& cluster, const Applicant& applicant, const NodeState& node,
                                          Time now) {
  const Residents lesser = lesser_residents(cluster, node, applicant.profile.priority);
  if (lesser.empty()) return Rejection{.reasons = {"No preemption victims found for incoming pod"}};
  for (const auto& pod : lesser) cluster.remove(pod->pod.uid());
  const std::optional<Rejection> hopeless = try_node(cluster, applicant, node, now);

  const Residents guarded = beyond_budgets(cluster, lesser);
  const auto is_guarded = [&](const auto& pod) { return std::ranges::count(guarded, pod) > 0; };
  Residents order = lesser;
  std::ranges::stable_partition(order, is_guarded);
  Victims victims;
  for (const auto& pod : order) {
    cluster.place(pod, node.node.name());
    if (hopeless || !try_node(cluster, applicant, node, now)) continue;
    cluster.remove(pod->pod.uid());
    victims.pods.push_back(pod);
    if (is_guarded(pod)) ++victims.beyond_budgets;
  }
  for (const auto& pod : victims.pods) cluster.place(pod, node.node.name());
  if (hopeless) return *hopeless;
  sort_by_importance(victims.pods);
  return victims;
}

/// Lower is better: the budgets broken, the highest priority, then how many, their priorities together, and the age of
/// the first.
auto harm_of(const Victims& victims) {
  std::int64_t priorities = 0;
  for (const auto& pod : victims.pods) priorities += pod->priority;
  const PodProfile& first = *victims.pods.front();
  return std::tuple(victims.beyond_budgets, first.priority, victims.pods.size(), priorities,
                    -first.pod.created().time_since_epoch());
}

}  // namespace

Result<Nomination> plan_preemption(Cluster& cluster, const Applicant& applicant,
                                   const std::vector<const NodeState*>& crowded, Time now) {
  if (applicant.profile.pod.spec()["preemptionPolicy"] == "Never") {
    return Error{"not eligible due to preemptionPolicy=Never."};
  }
  Diagnosis diagnosis;
  std::vector<std::pair<const NodeState*, Victims>> candidates;
  for (const NodeState* node : crowded) {
    Result<Victims, Rejection> victims = choose_victims(cluster, applicant, *node, now);
    if (!victims) {
      diagnosis.add(*node, victims.error());
    } else if (!victims->pods.empty()) {
      candidates.emplace_back(node, *std::move(victims));
    }
    if (candidates.size() == kEnoughCandidates) break;
  }
  if (candidates.empty()) {
    return Error{diagnosis.summary(cluster.nodes().size(), "Preemption is not helpful for scheduling")};
  }

  const auto best = std::ranges::min_element(candidates, {}, [](const auto& each) { return harm_of(each.second); });
  Nomination nomination{.node = best->first->node.name()};
  for (const auto& victim : best->second.pods) nomination.victims.push_back(victim->pod);
  return nomination;
}

}  // namespace fauxlet::fakes::scheduler
