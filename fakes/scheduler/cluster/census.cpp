#include "fakes/scheduler/cluster/census.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace fauxlet::fakes::scheduler {

namespace {

/// Every answer that is kept adds to the cost of placing a pod.
constexpr std::size_t kMaxKeptAnswers = 32;

}  // namespace

void DomainCounts::add(const NodeState& node, int pods) {
  const Json& domain = node.domain(topology_key_);
  if (domain.is_null()) return;
  int& count = by_domain_[domain.str()];
  if (count > 0 && --domains_with_[count] == 0) domains_with_.erase(count);
  count += pods;
  if (count > 0) {
    ++domains_with_[count];
  } else {
    by_domain_.erase(domain.str());
  }
}

int DomainCounts::around(const NodeState& node) const {
  const Json& domain = node.domain(topology_key_);
  const auto found = domain.is_null() ? by_domain_.end() : by_domain_.find(domain.str());
  return found == by_domain_.end() ? 0 : found->second;
}

bool CensusQuery::covers(const NodeState& node) const {
  return std::ranges::all_of(node_keys, [&](const std::string& key) { return node.labels.has(key); }) &&
         (node_rules.is_null() || node.node.suits_pod_spec(node_rules)) &&
         (!tolerations || node.node.barring_taint(*tolerations).is_null());
}

std::string CensusQuery::id() const {
  std::string id = topology_key + (skip_terminating ? " live" : " all");
  for (const PodMatcher& matcher : pods) id += matcher.id();
  for (const std::string& key : node_keys) id += " " + key;
  if (!node_rules.is_null()) id += node_rules.dump();
  if (tolerations) id += " tolerating " + tolerations->dump();
  return id;
}

void Census::add(const PodProfile& pod, const NodeState& node) {
  residents_.emplace(&pod, &node);
  tally(pod, node, 1);
}

void Census::remove(const PodProfile& pod, const NodeState& node) {
  residents_.erase(&pod);
  tally(pod, node, -1);
}

void Census::set_namespace(const std::string& name, const Json& labels) {
  if (labels.is_null()) {
    namespaces_.erase(name);
  } else {
    namespaces_[name] = labels;
  }
  forget_answers();
}

std::shared_ptr<Headcount> Census::count(CensusQuery query) {
  std::string id = query.id();
  if (const auto known = answers_.find(id); known != answers_.end()) return known->second;

  DomainCounts counts(query.topology_key);
  auto headcount = std::make_shared<Headcount>(Headcount{std::move(query), std::move(counts)});
  if (const Pods* candidates = narrowest_label(headcount->query)) {
    for (const PodProfile* pod : *candidates) tally(*headcount, *pod, *residents_.at(pod), 1);
  } else {
    for (const auto& [pod, node] : residents_) tally(*headcount, *pod, *node, 1);
  }
  if (answers_.size() == kMaxKeptAnswers) forget_answers();
  answers_.emplace(std::move(id), headcount);
  return headcount;
}

void Census::tally(const PodProfile& pod, const NodeState& node, int change) {
  if (by_label_) index(pod, change);
  for (const auto& [id, headcount] : answers_) tally(*headcount, pod, node, change);
  for (const AffinityTerm& term : pod.terms) {
    if (node.domain(term.topology_key).is_null()) continue;
    const std::string id = fmt::format("{} {} {}", term.weight, term.topology_key, term.pods.id());
    const auto entry = resident_terms_.try_emplace(id, ResidentTerm{term, DomainCounts(term.topology_key)}).first;
    entry->second.owners.add(node, change);
    if (entry->second.owners.occupied() == 0) resident_terms_.erase(entry);
  }
}

void Census::tally(Headcount& headcount, const PodProfile& pod, const NodeState& node, int change) const {
  const CensusQuery& query = headcount.query;
  const auto matches = [&](const PodMatcher& matcher) { return matcher.matches(pod.pod, namespaces_); };
  if (!std::ranges::all_of(query.pods, matches) || (query.skip_terminating && pod.pod.deleting())) return;
  if (query.covers(node)) headcount.counts.add(node, change);
}

void Census::index(const PodProfile& pod, int change) {
  for (const auto& [key, value] : pod.pod.labels().members()) {
    const auto entry = by_label_->try_emplace(key + "=" + value.str()).first;
    if (change > 0) {
      entry->second.insert(&pod);
    } else {
      entry->second.erase(&pod);
      if (entry->second.empty()) by_label_->erase(entry);
    }
  }
}

/// The fewest pods that include all that the query counts; null if it asks for no particular label.
const Census::Pods* Census::narrowest_label(const CensusQuery& query) {
  if (!by_label_) {
    by_label_.emplace();
    for (const auto& [pod, node] : residents_) index(*pod, 1);
  }
  const Pods* narrowest = nullptr;
  for (const PodMatcher& matcher : query.pods) {
    for (const kube::Requirement& requirement : matcher.selector().requirements()) {
      if (requirement.op != kube::Requirement::Operator::In || requirement.values.size() != 1) continue;
      const Pods& labelled = (*by_label_)[requirement.key + "=" + requirement.values.front()];
      if (narrowest == nullptr || labelled.size() < narrowest->size()) narrowest = &labelled;
    }
  }
  return narrowest;
}

}  // namespace fauxlet::fakes::scheduler
