#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "fakes/scheduler/cluster/census.hpp"
#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// Those of the pod's topology spread constraints that have this `whenUnsatisfiable`.
std::vector<Json> spread_constraints(const kube::Pod& pod, std::string_view when_unsatisfiable);

/// Counts the pods that `constraint` spreads. Only nodes with the topology keys of all of `group` count.
std::shared_ptr<Headcount> count_for_spread(Census& census, const kube::Pod& pod, const Json& constraint,
                                            const std::vector<Json>& group);

/// A pod's hard spread constraints. Good until the cluster next changes.
class SpreadFilter {
 public:
  SpreadFilter(Cluster& cluster, const kube::Pod& pod);

  std::optional<Rejection> check(const NodeState& node) const;

 private:
  struct Limit {
    std::shared_ptr<Headcount> pods;
    /// How many a domain may have before this pod joins it.
    std::int64_t most = 0;
  };

  std::vector<Limit> limits_;
};

}  // namespace fauxlet::fakes::scheduler
