#include "fakes/scheduler/filters/spread.hpp"

#include <cstddef>
#include <set>
#include <utility>

#include "fakes/scheduler/filters/node_filters.hpp"

namespace fauxlet::fakes::scheduler {

namespace {

std::size_t eligible_domains(Headcount& headcount, const Cluster& cluster) {
  if (!headcount.domains) {
    std::set<std::string_view> domains;
    for (const NodeState* node : cluster.nodes()) {
      if (headcount.query.covers(*node)) domains.insert(node->domain(headcount.query.topology_key).str());
    }
    headcount.domains = domains.size();
  }
  return *headcount.domains;
}

}  // namespace

std::vector<Json> spread_constraints(const kube::Pod& pod, std::string_view when_unsatisfiable) {
  std::vector<Json> constraints;
  for (const Json& constraint : pod.spec()["topologySpreadConstraints"].items()) {
    if (constraint["whenUnsatisfiable"] == when_unsatisfiable) constraints.push_back(constraint);
  }
  return constraints;
}

std::shared_ptr<Headcount> count_for_spread(Census& census, const kube::Pod& pod, const Json& constraint,
                                            const std::vector<Json>& group) {
  PodMatcher pods(constraint, pod);
  // Unlike elsewhere in the API, an empty selector counts no pod here.
  if (pods.selector().selects_everything()) pods = PodMatcher(Json(), pod);

  CensusQuery query{.topology_key = constraint["topologyKey"].str(), .skip_terminating = true};
  query.pods.push_back(std::move(pods));
  for (const Json& each : group) query.node_keys.push_back(each["topologyKey"].str());
  if (constraint["nodeAffinityPolicy"] != "Ignore") query.node_rules = node_rules_of(pod);
  if (constraint["nodeTaintsPolicy"] == "Honor") query.tolerations = pod.tolerations();
  return census.count(std::move(query));
}

SpreadFilter::SpreadFilter(Cluster& cluster, const kube::Pod& pod) {
  const std::vector<Json> constraints = spread_constraints(pod, "DoNotSchedule");
  for (const Json& constraint : constraints) {
    std::shared_ptr<Headcount> pods = count_for_spread(cluster.census(), pod, constraint, constraints);
    const std::size_t domains = eligible_domains(*pods, cluster);
    const bool some_are_empty =
        pods->counts.occupied() < domains || std::cmp_less(domains, constraint["minDomains"].integer(1));
    const int fewest = some_are_empty ? 0 : pods->counts.fewest();
    const int itself = PodMatcher(constraint, pod).selector().matches(pod.labels()) ? 1 : 0;
    limits_.push_back({std::move(pods), fewest + constraint["maxSkew"].integer(1) - itself});
  }
}

std::optional<Rejection> SpreadFilter::check(const NodeState& node) const {
  for (const Limit& limit : limits_) {
    const DomainCounts& counts = limit.pods->counts;
    if (!node.labels.has(counts.topology_key())) {
      return Rejection{Obstacle::Spread,
                       {"node(s) didn't match pod topology spread constraints (missing required label)"}};
    }
    if (counts.around(node) > limit.most) {
      return Rejection{Obstacle::Spread, {"node(s) didn't match pod topology spread constraints"}, true};
    }
  }
  return std::nullopt;
}

}  // namespace fauxlet::fakes::scheduler
