#pragma once

#include "fakes/common/service_index.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/informer.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// Knows among which pods the scheduler spreads a pod by default.
class Siblings {
 public:
  explicit Siblings(kube::Informers& informers);

  /// A label selector for the pods that share this pod's Services and ReplicaSet; null if it has neither.
  Json of(const kube::Pod& pod) const;

 private:
  kube::Informer& services_;
  const kube::Informer& replica_sets_;
  ServiceIndex service_index_;
  Subscription following_;
};

}  // namespace fauxlet::fakes::scheduler
