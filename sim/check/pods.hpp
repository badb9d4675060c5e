#pragma once

#include <string>
#include <string_view>

#include "fauxlet/kube/pod.hpp"
#include "sim/check/check_context.hpp"

namespace fauxlet::sim::check {

/// Follows the pods that a check leaves to the kubelet. Each has one container, "main". A wait fails the check as soon
/// as the kubelet meets an obstacle, since its next try may be a minute away.
class Pods {
 public:
  explicit Pods(CheckContext& context) : context_(context) {}

  /// Gives the container once it runs.
  fakes::ContainerCreated await_start(const kube::Pod& pod);
  /// Kills the container, and gives the one that the kubelet starts in its place.
  fakes::ContainerCreated restart(const kube::Pod& pod);
  /// Deletes the pod, and waits until it is gone.
  void remove(const kube::Pod& pod);
  /// The running container, with its present cpuset.
  fakes::ContainerCreated container_of(const kube::Pod& pod) const;

 private:
  const History::Container* history_of(const kube::Pod& pod) const;
  std::string obstacle_to(const kube::Pod& pod, std::string_view method) const;
  void await(const kube::Pod& pod, std::string_view method, std::string_view goal,
             const std::function<bool()>& reached);

  CheckContext& context_;
};

}  // namespace fauxlet::sim::check
