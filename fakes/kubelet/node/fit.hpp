#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::kubelet {

/// Why a kubelet fails a pod: the `reason` and `message` of its status.
struct PodRejection {
  std::string reason;
  std::string message;
};

/// What a node offers a new pod.
struct Room {
  kube::Node node;
  /// An extended resource that is not here is not checked.
  kube::ResourceList allocatable;
  std::vector<kube::Pod> residents;
};

/// What rules a pod out on any node of ours: another operating system, or an unsafe sysctl.
std::optional<PodRejection> check_platform(const kube::Pod& pod);
std::optional<PodRejection> check_resources(const kube::Pod& pod, const Room& room);
/// Node affinity, host ports and NoExecute taints.
std::optional<PodRejection> check_placement(const kube::Pod& pod, const Room& room);

/// Of system-cluster-critical priority or more, and so allowed to push others off its node.
bool is_critical(const kube::Pod& pod);
/// The residents to evict so that a critical pod's resources fit, sparing the better classes of service; none if
/// evicting would not help.
std::vector<kube::Pod> choose_victims(const kube::Pod& pod, const Room& room);

}  // namespace fauxlet::fakes::kubelet
