#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "fakes/kubelet/node/fit.hpp"
#include "fakes/kubelet/pods/observation.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

// Reasons for which a kubelet ends a pod that runs.
inline constexpr std::string_view kDeadlineExceeded = "DeadlineExceeded";
inline constexpr std::string_view kPreempting = "Preempting";

struct StatusFacts {
  const kube::Pod& pod;
  const Observation& seen;
  /// What `pod_status` gave last time; at first, the pod's own.
  const Json& previous;
  const std::string& host_ip;
  Time now;
  /// Why the kubelet ends the pod.
  std::optional<PodRejection> verdict;
  /// Its containers have stopped for good and its claims are unprepared.
  bool stopped = false;
};

/// The parts of a pod's status that its kubelet owns.
Json pod_status(const StatusFacts& facts);
Json rejected_status(const kube::Pod& pod, const PodRejection& verdict, Time now);

/// The kubelet's parts joined with the others' parts of the stored status. A terminal phase tells the control
/// plane that the pod's resources are free, so it is held back until the pod has `stopped`.
Json merge_pod_status(const Json& stored, const Json& own, bool stopped);

}  // namespace fauxlet::fakes::kubelet
