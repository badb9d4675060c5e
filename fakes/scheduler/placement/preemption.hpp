#pragma once

#include <memory>
#include <string>
#include <tuple>
#include <unordered_map>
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

class Preemption {
 public:
  explicit Preemption(Cluster& cluster) : cluster_(cluster) {}

  /// Gives the one of the `crowded` nodes where evicting the least important pods lets the applicant fit; or, in
  /// Kubernetes's words, why there is none. It tries evictions on the cluster and leaves it as it was. Applicants of
  /// one `shape` fit the same nodes.
  Result<Nomination> plan(const Applicant& applicant, const std::string& shape,
                          const std::vector<const NodeState*>& crowded, Time now);

  /// Lower is better: the budgets broken, the highest priority, then how many, their priorities together, and the age
  /// of the first.
  using Harm = std::tuple<std::size_t, std::int64_t, std::size_t, std::int64_t, Duration>;

  struct Victims {
    /// The most important comes first.
    std::vector<std::shared_ptr<const PodProfile>> pods;
    Harm harm;
  };

 private:
  struct Trial {
    std::uint64_t node_version = 0;
    Result<Victims, Rejection> victims;
  };

  Cluster& cluster_;
  /// A workload's next pod need not try the nodes again that have not changed since its last one did.
  std::string tried_shape_;
  std::unordered_map<const NodeState*, Trial> trials_;
};

}  // namespace fauxlet::fakes::scheduler
