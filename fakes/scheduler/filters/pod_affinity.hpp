#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "fakes/scheduler/cluster/census.hpp"
#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/filters/rejection.hpp"

namespace fauxlet::fakes::scheduler {

/// What one pod asks of its neighbours, and they of it. Good until the census next changes.
class PodAffinity {
 public:
  PodAffinity(Census& census, const PodProfile& pod);

  std::optional<Rejection> check(const NodeState& node) const;

  bool has_preferences() const { return !preferences_.empty(); }
  /// The sum of the weights that draw the pod to the node, less those that drive it away.
  std::int64_t attraction(const NodeState& node) const;

 private:
  using Counts = std::vector<const DomainCounts*>;

  const DomainCounts* count(Census& census, const AffinityTerm& term, std::vector<PodMatcher> pods);
  void read_own_terms(Census& census, const PodProfile& pod);

  std::vector<std::shared_ptr<Headcount>> kept_;
  Counts required_;
  Counts forbidden_;
  Counts forbidding_;
  std::vector<std::pair<const DomainCounts*, std::int64_t>> preferences_;
  /// The first of a group of pods that require each other may go wherever the topology is known.
  bool first_of_its_group_ = false;
};

}  // namespace fauxlet::fakes::scheduler
