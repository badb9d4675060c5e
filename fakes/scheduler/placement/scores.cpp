#include "fakes/scheduler/placement/scores.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <iterator>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/spread.hpp"
#include "fauxlet/kube/node.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

using Nodes = std::vector<const NodeState*>;
using Scores = std::vector<std::int64_t>;

constexpr std::int64_t kBestScore = 100;
constexpr std::int64_t kTaintWeight = 3;
constexpr std::int64_t kPreferenceWeight = 2;

template <class Measure>
Scores measure_each(const Nodes& nodes, Measure measure) {
  Scores scores;
  scores.reserve(nodes.size());
  for (const NodeState* node : nodes) scores.push_back(measure(*node));
  return scores;
}

/// Maps `lowest` to 0 and the highest value to the best score.
Scores stretch(Scores values, std::int64_t lowest) {
  const std::int64_t range = std::ranges::max(values) - lowest;
  for (std::int64_t& value : values) value = range > 0 ? kBestScore * (value - lowest) / range : 0;
  return values;
}

double share_used(double used, double capacity) { return capacity > 0 ? std::min(used / capacity, 1.0) : 1.0; }

std::int64_t to_score(double share) { return static_cast<std::int64_t>(share * kBestScore + 1e-9); }

std::int64_t least_allocated(const PodProfile& pod, const NodeState& node) {
  const Load load = node.presumed_load + pod.presumed_load;
  return (to_score(1 - share_used(load.cpu, node.capacity.cpu)) +
          to_score(1 - share_used(load.memory, node.capacity.memory))) /
         2;
}

std::int64_t balanced_allocation(const PodProfile& pod, const NodeState& node) {
  if (pod.load.cpu == 0 && pod.load.memory == 0) return 0;
  const Load load = node.load + pod.load;
  const double gap = share_used(load.cpu, node.capacity.cpu) - share_used(load.memory, node.capacity.memory);
  return to_score(1 - std::abs(gap) / 2);
}

std::vector<Json> default_spread(const Json& siblings) {
  const auto over = [&](std::string_view key, int max_skew) {
    return Json::map({{"topologyKey", key}, {"maxSkew", max_skew}, {"labelSelector", siblings}});
  };
  return {over(kHostnameLabel, 3), over("topology.kubernetes.io/zone", 5)};
}

/// The more domains there are to choose from, the more a crowded one costs.
double crowding_weight(const Nodes& nodes, const std::string& topology_key) {
  if (topology_key == kHostnameLabel) return std::log(static_cast<double>(nodes.size() + 2));
  std::set<std::string_view> domains;
  for (const NodeState* node : nodes) domains.insert(node->domain(topology_key).str());
  return std::log(static_cast<double>(domains.size() + 2));
}

}  // namespace

void add_preference(Scores& scores, Scores merits) {
  merits = stretch(std::move(merits), 0);
  for (std::size_t index = 0; index < scores.size(); ++index) scores[index] += kPreferenceWeight * merits[index];
}

Scorer::Scorer(Census& census, const PodProfile& pod, const PodAffinity& pod_affinity, Json siblings)
    : census_(census),
      pod_(pod),
      pod_affinity_(pod_affinity),
      siblings_(pod.pod.spec()["topologySpreadConstraints"].empty() ? std::move(siblings) : Json()),
      preferred_nodes_(pod.pod.spec()["affinity"]["nodeAffinity"]["preferredDuringSchedulingIgnoredDuringExecution"]),
      soft_spread_(spread_constraints(pod.pod, "ScheduleAnyway")) {}

bool Scorer::is_ideal(const NodeState& node) const {
  const auto met = [&](const Json& preferred) { return node.node.matches_term(preferred["preference"]); };
  return soft_spread_.empty() && !pod_affinity_.has_preferences() && soft_taints(node) == 0 &&
         std::ranges::all_of(preferred_nodes_.items(), met);
}

std::vector<std::int64_t> Scorer::score(const Nodes& nodes) const {
  const Scores taints = stretch(measure_each(nodes, [&](const NodeState& node) { return soft_taints(node); }), 0);
  const Scores wishes = stretch(measure_each(nodes, [&](const NodeState& node) { return node_preference(node); }), 0);
  const Scores attraction = measure_each(nodes, [&](const NodeState& node) { return pod_affinity_.attraction(node); });
  const Scores neighbours = stretch(attraction, std::ranges::min(attraction));

  Scores totals = spread(nodes);
  for (std::size_t index = 0; index < nodes.size(); ++index) {
    totals[index] = kPreferenceWeight * (totals[index] + wishes[index] + neighbours[index]) +
                    kTaintWeight * (kBestScore - taints[index]) + least_allocated(pod_, *nodes[index]) +
                    balanced_allocation(pod_, *nodes[index]);
  }
  return totals;
}

std::int64_t Scorer::soft_taints(const NodeState& node) const {
  if (!node.tainted) return 0;
  return std::ranges::count_if(node.node.taints(), [&](const Json& taint) {
    return taint["effect"] == "PreferNoSchedule" && !kube::any_tolerates(pod_.pod.tolerations(), taint);
  });
}

std::int64_t Scorer::node_preference(const NodeState& node) const {
  std::int64_t sum = 0;
  for (const Json& preferred : preferred_nodes_.items()) {
    if (node.node.matches_term(preferred["preference"])) sum += preferred["weight"].integer();
  }
  return sum;
}

std::vector<std::int64_t> Scorer::spread(const Nodes& nodes) const {
  Scores scores(nodes.size());
  const std::vector<Json> constraints = siblings_.is_null() ? soft_spread_ : default_spread(siblings_);
  // A node that lacks the key of one of the pod's own constraints scores nothing; the defaults are lenient.
  const auto takes_part = [&](const NodeState* node) {
    return std::ranges::all_of(soft_spread_,
                               [&](const Json& each) { return node->labels.has(each["topologyKey"].str()); });
  };
  Nodes rivals;
  if (!constraints.empty()) std::ranges::copy_if(nodes, std::back_inserter(rivals), takes_part);
  if (rivals.empty()) return scores;

  std::vector<double> crowding(rivals.size());
  for (const Json& constraint : constraints) {
    const std::string& key = constraint["topologyKey"].str();
    if (std::ranges::none_of(rivals, [&](const NodeState* node) { return node->labels.has(key); })) continue;
    const std::shared_ptr<Headcount> pods = count_for_spread(census_, pod_.pod, constraint, soft_spread_);
    const double weight = crowding_weight(rivals, key);
    const auto slack = static_cast<double>(constraint["maxSkew"].integer(1) - 1);
    for (std::size_t index = 0; index < rivals.size(); ++index) {
      if (rivals[index]->labels.has(key)) crowding[index] += pods->counts.around(*rivals[index]) * weight + slack;
    }
  }

  const std::int64_t least = std::llround(std::ranges::min(crowding));
  const std::int64_t most = std::llround(std::ranges::max(crowding));
  for (std::size_t index = 0, rival = 0; index < nodes.size(); ++index) {
    if (!takes_part(nodes[index])) continue;
    const std::int64_t own = std::llround(crowding[rival++]);
    scores[index] = most == 0 ? kBestScore : kBestScore * (most + least - own) / most;
  }
  return scores;
}

}  // namespace fauxlet::fakes::scheduler
