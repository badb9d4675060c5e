#pragma once

#include <string>
#include <vector>

#include "fakes/kubelet/pods/observation.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// What to do next for a pod that is meant to run.
struct Plan {
  struct Stop {
    Json container;
    /// For the event.
    std::string message;
    /// The probe that failed, whose grace period counts if it has one; or null.
    Json probe;
  };

  /// Nothing will run again but sidecars. If so, or if a sandbox is needed, the lists are empty.
  bool finished = false;
  bool needs_sandbox = false;
  /// In this order, the stops first.
  std::vector<Stop> stops;
  std::vector<Json> starts;

  bool idle() const { return !needs_sandbox && stops.empty() && starts.empty(); }
};

Plan plan_pod(const kube::Pod& pod, const Observation& seen);

/// Whether the pod's restart policy calls for a new instance of a container; `newest` may be null.
bool is_due_to_start(const kube::Pod& pod, const runtime::ContainerStatus* newest);

}  // namespace fauxlet::fakes::kubelet
