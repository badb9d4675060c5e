#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_matcher.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::scheduler {

/// A number of pods for each value of one node label.
class DomainCounts {
 public:
  explicit DomainCounts(std::string topology_key) : topology_key_(std::move(topology_key)) {}

  /// Does nothing for a node without the label.
  void add(const NodeState& node, int pods);

  const std::string& topology_key() const { return topology_key_; }
  /// In the node's domain; 0 if it has none.
  int around(const NodeState& node) const;
  /// How many domains have a pod, and the fewest pods that one of those has.
  std::size_t occupied() const { return by_domain_.size(); }
  int fewest() const { return domains_with_.empty() ? 0 : domains_with_.begin()->first; }

 private:
  std::string topology_key_;
  std::unordered_map<std::string, int> by_domain_;
  std::map<int, int> domains_with_;
};

/// Which pods to count, and on which nodes.
struct CensusQuery {
  bool covers(const NodeState& node) const;
  std::string id() const;

  std::string topology_key;
  /// A pod must match them all.
  std::vector<PodMatcher> pods;
  bool skip_terminating = false;
  /// Labels that a node must have.
  std::vector<std::string> node_keys;
  /// A pod spec whose node selector and affinity a node must suit, or null.
  Json node_rules;
  /// If set, a node must have no hard taint that these do not cover.
  std::optional<Json> tolerations;
};

struct Headcount {
  CensusQuery query;
  DomainCounts counts;
  /// How many domains the covered nodes make up, once that has been asked.
  std::optional<std::size_t> domains;
};

/// An affinity term, and where the placed pods are that have it.
struct ResidentTerm {
  AffinityTerm term;
  DomainCounts owners;
};

/// Counts placed pods by topology. Answers are kept up as pods come and go, so that a workload's next pod need
/// not count its siblings again.
class Census {
 public:
  void add(const PodProfile& pod, const NodeState& node);
  void remove(const PodProfile& pod, const NodeState& node);
  /// For when nodes come, go or change.
  void forget_answers() { answers_.clear(); }
  /// Null labels remove the namespace.
  void set_namespace(const std::string& name, const Json& labels);

  const NamespaceLabels& namespaces() const { return namespaces_; }
  /// Good until the census next changes.
  std::shared_ptr<Headcount> count(CensusQuery query);
  const std::map<std::string, ResidentTerm>& resident_terms() const { return resident_terms_; }

 private:
  using Pods = std::set<const PodProfile*>;

  void tally(const PodProfile& pod, const NodeState& node, int change);
  void tally(Headcount& headcount, const PodProfile& pod, const NodeState& node, int change) const;
  void index(const PodProfile& pod, int change);
  const Pods* narrowest_label(const CensusQuery& query);

  NamespaceLabels namespaces_;
  std::unordered_map<const PodProfile*, const NodeState*> residents_;
  /// By "key=value"; kept from the first query on.
  std::optional<std::unordered_map<std::string, Pods>> by_label_;
  std::map<std::string, std::shared_ptr<Headcount>> answers_;
  std::map<std::string, ResidentTerm> resident_terms_;
};

}  // namespace fauxlet::fakes::scheduler
