#pragma once

#include <map>
#include <string>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fauxlet/core/waiting.hpp"
#include "fauxlet/kube/client.hpp"

namespace fauxlet::fakes::scheduler {

/// Writes a placement's choice of volumes, and waits until the volume controller and provisioners have followed it.
class VolumeBinder {
 public:
  VolumeBinder(Executor& executor, kube::Client& api, Cluster& cluster)
      : executor_(executor), api_(api), cluster_(cluster) {}

  /// Keeps other pods from the plan's volumes. Call it in the turn in which the plan was made.
  void assume(const VolumePlan& plan) { cluster_.storage().assume(plan); }
  Task<Result<>> bind(kube::Pod pod, std::string node, VolumePlan plan);
  /// Makes the pod look again at its next poll, if it is waiting.
  void recheck(const std::string& pod_uid);

 private:
  Task<Result<>> await_bindings(kube::Pod pod, std::string node, VolumePlan written);
  Result<bool> are_bound(const kube::Pod& pod, const std::string& node, const VolumePlan& written) const;

  Executor& executor_;
  kube::Client& api_;
  Cluster& cluster_;
  /// By pod UID.
  std::map<std::string, Signal> waiting_;
};

}  // namespace fauxlet::fakes::scheduler
