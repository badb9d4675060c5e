#include "fakes/scheduler/filters/pod_affinity.hpp"

#include <algorithm>

namespace fauxlet::fakes::scheduler {

PodAffinity::PodAffinity(Census& census, const PodProfile& pod) {
  read_own_terms(census, pod);
  for (const auto& [id, resident] : census.resident_terms()) {
    if (!resident.term.pods.matches(pod.pod, census.namespaces())) continue;
    if (resident.term.kind == AffinityTerm::Kind::Forbidden) {
      forbidding_.push_back(&resident.owners);
    } else {
      preferences_.emplace_back(&resident.owners, resident.term.weight);
    }
  }
}

void PodAffinity::read_own_terms(Census& census, const PodProfile& pod) {
  // A neighbour counts only if it meets all of the required terms by itself.
  std::vector<PodMatcher> all_required;
  for (const AffinityTerm& term : pod.terms) {
    if (term.kind == AffinityTerm::Kind::Required) all_required.push_back(term.pods);
  }
  for (const AffinityTerm& term : pod.terms) {
    switch (term.kind) {
      case AffinityTerm::Kind::Required:
        required_.push_back(count(census, term, all_required));
        break;
      case AffinityTerm::Kind::Forbidden:
        forbidden_.push_back(count(census, term, {term.pods}));
        break;
      case AffinityTerm::Kind::Preferred:
        preferences_.emplace_back(count(census, term, {term.pods}), term.weight);
        break;
    }
  }
  const auto nobody = [](const DomainCounts* counts) { return counts->occupied() == 0; };
  const auto matches_itself = [&](const PodMatcher& pods) { return pods.matches(pod.pod, census.namespaces()); };
  first_of_its_group_ = std::ranges::all_of(required_, nobody) && std::ranges::all_of(all_required, matches_itself);
}

const DomainCounts* PodAffinity::count(Census& census, const AffinityTerm& term, std::vector<PodMatcher> pods) {
  kept_.push_back(census.count({.topology_key = term.topology_key, .pods = std::move(pods)}));
  return &kept_.back()->counts;
}

std::optional<Rejection> PodAffinity::check(const NodeState& node) const {
  const auto present = [&](const DomainCounts* counts) { return counts->around(node) > 0; };
  const auto met = [&](const DomainCounts* counts) {
    return first_of_its_group_ ? node.labels.has(counts->topology_key()) : present(counts);
  };
  if (!std::ranges::all_of(required_, met)) {
    return Rejection{Obstacle::PodAffinity, {"node(s) didn't match pod affinity rules"}};
  }
  if (std::ranges::any_of(forbidden_, present)) {
    return Rejection{Obstacle::PodAntiAffinity, {"node(s) didn't match pod anti-affinity rules"}, true};
  }
  if (std::ranges::any_of(forbidding_, present)) {
    return Rejection{Obstacle::PodAntiAffinity, {"node(s) didn't satisfy existing pods anti-affinity rules"}, true};
  }
  return std::nullopt;
}

std::int64_t PodAffinity::attraction(const NodeState& node) const {
  std::int64_t sum = 0;
  for (const auto& [counts, weight] : preferences_) sum += weight * counts->around(node);
  return sum;
}

}  // namespace fauxlet::fakes::scheduler
