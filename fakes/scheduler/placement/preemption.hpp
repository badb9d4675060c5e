#pragma once

#include <string>
#include <vector>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/filters.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// The node that is promised to a pod, and the pods that must leave it first.
struct Nomination {
  /// Empty for none.
  std::string node;
  /// The most important first.
  std::vector<kube::Pod> victims;
};

/// Of the `crowded` nodes, the one where evicting the least important pods lets the applicant fit; or, in
/// Kubernetes's words, why there is none. It tries evictions on the cluster and leaves it as it was.
Result<Nomination> plan_preemption(Cluster& cluster, const Applicant& applicant,
                                   const std::vector<const NodeState*>& crowded, Time now);

}  // namespace fauxlet::fakes::scheduler
