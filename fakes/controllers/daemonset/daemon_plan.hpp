#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fakes/controllers/daemonset/daemon_pod.hpp"

namespace fauxlet::fakes::controllers {

struct DaemonPlan {
  /// The nodes that are to get a pod.
  std::vector<std::string> create_on;
  std::vector<kube::Pod> remove;
  /// Pods that ended where they should run. Removing one makes room for the next.
  std::vector<kube::Pod> finished;
  /// Without `observedGeneration`'s update.
  Json status;
  /// How long until a pod becomes available.
  std::optional<Duration> recheck;
};

/// The next step towards one current pod on every node that should have one. A rolling update moves on only when
/// nothing else needs putting right.
DaemonPlan plan_daemon_set(const kube::Object& daemon_set, const DaemonPod& wanted,
                           const std::vector<kube::Object>& nodes, const std::vector<kube::Object>& pods, Time now);

}  // namespace fauxlet::fakes::controllers
