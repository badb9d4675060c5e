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

using Victims = Preemption::Victims;

Preemption::Harm harm_of(const Residents& victims, std::size_t beyond_budgets) {
  std::int64_t priorities = 0;
  for (const auto& pod : victims) priorities += pod->priority;
  const PodProfile& first = *victims.front();
  return {beyond_budgets, first.priority, victims.size(), priorities, -first.pod.created().time_since_epoch()};
}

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
  }
  for (const auto& pod : victims.pods) cluster.place(pod, node.node.name());
  if (hopeless) return *hopeless;
  sort_by_importance(victims.pods);
  if (!victims.pods.empty()) victims.harm = harm_of(victims.pods, std::ranges::count_if(victims.pods, is_guarded));
  return victims;
}

/// Tells whether nothing but a node itself and its pods decides which of them make room for the applicant.
bool depends_on_node_alone(Cluster& cluster, const Applicant& applicant) {
  const Json& spec = applicant.profile.pod.spec();
  const auto is_shared = [](const Json& volume) {
    return volume.has("persistentVolumeClaim") || volume.has("ephemeral") || volume.has("csi");
  };
  return applicant.claims.empty() && applicant.extended_resources.empty() && applicant.profile.terms.empty() &&
         spec["topologySpreadConstraints"].empty() && std::ranges::none_of(spec["volumes"].items(), is_shared) &&
         cluster.census().resident_terms().empty() && cluster.budgets().empty();
}

}  // namespace

Result<Nomination> Preemption::plan(const Applicant& applicant, const std::string& shape,
                                    const std::vector<const NodeState*>& crowded, Time now) {
  if (applicant.profile.pod.spec()["preemptionPolicy"] == "Never") {
    return Error{"not eligible due to preemptionPolicy=Never."};
  }
  const bool reusable = depends_on_node_alone(cluster_, applicant);
  if (!reusable || shape != tried_shape_) trials_.clear();
  tried_shape_ = reusable ? shape : "";

  Diagnosis diagnosis;
  std::vector<std::pair<const NodeState*, const Victims*>> candidates;
  for (const NodeState* node : crowded) {
    auto trial = trials_.find(node);
    if (trial == trials_.end() || trial->second.node_version != node->version) {
      Result<Victims, Rejection> chosen = choose_victims(cluster_, applicant, *node, now);
      trial = trials_.insert_or_assign(node, Trial{node->version, std::move(chosen)}).first;
    }
    const Result<Victims, Rejection>& victims = trial->second.victims;
    if (!victims) {
      diagnosis.add(*node, victims.error());
    } else if (!victims->pods.empty()) {
      candidates.emplace_back(node, &*victims);
    }
    if (candidates.size() == kEnoughCandidates) break;
  }
  if (candidates.empty()) {
    return Error{diagnosis.summary(cluster_.nodes().size(), "Preemption is not helpful for scheduling")};
  }

  const auto best = std::ranges::min_element(candidates, {}, [](const auto& each) { return each.second->harm; });
  Nomination nomination{.node = best->first->node.name()};
  for (const auto& victim : best->second->pods) nomination.victims.push_back(victim->pod);
  return nomination;
}

}  // namespace fauxlet::fakes::scheduler
