#pragma once

#include <cstdint>
#include <vector>

#include "fakes/scheduler/cluster/census.hpp"
#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/filters/pod_affinity.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::scheduler {

/// Ranks the nodes that a pod fits, with the default weights of Kubernetes.
class Scorer {
 public:
  /// `siblings` is a label selector for the pods that are spread by default with this one, or null.
  Scorer(Census& census, const PodProfile& pod, const PodAffinity& pod_affinity, Json siblings);

  /// True if, load and default spreading aside, no node could suit the pod better.
  bool is_ideal(const NodeState& node) const;
  /// One score for each node, relative to the others; the highest wins.
  std::vector<std::int64_t> score(const std::vector<const NodeState*>& nodes) const;

 private:
  std::int64_t soft_taints(const NodeState& node) const;
  std::int64_t node_preference(const NodeState& node) const;
  std::vector<std::int64_t> spread(const std::vector<const NodeState*>& nodes) const;

  Census& census_;
  const PodProfile& pod_;
  const PodAffinity& pod_affinity_;
  Json siblings_;
  Json preferred_nodes_;
  std::vector<Json> soft_spread_;
};

/// Adds to each node's score its merit relative to the highest, with the weight of a preference.
void add_preference(std::vector<std::int64_t>& scores, std::vector<std::int64_t> merits);

}  // namespace fauxlet::fakes::scheduler
