#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "fakes/controllers/daemonset/daemon_pod.hpp"

namespace fauxlet::fakes::controllers {

/// A node is steady if it should have a pod and has just one, which is available.
struct SteadyCounts {
  std::int64_t current = 0;
  std::int64_t outdated = 0;
};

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

  /// The nodes that were looked at, except those that neither have nor need a pod.
  std::vector<std::string> steady_current;
  std::vector<std::string> steady_outdated;
  std::vector<std::string> unsteady;
};

/// The next step towards one current pod on every node that should have one. A rolling update moves on only when
/// nothing else needs putting right. `elsewhere` counts the steady nodes that are left out of `nodes`.
DaemonPlan plan_daemon_set(const kube::Object& daemon_set, const DaemonPod& wanted,
                           const std::vector<kube::Object>& nodes, const std::vector<kube::Object>& pods,
                           SteadyCounts elsewhere, Time now);

/// How many nodes a rollout takes on at once, when `desired` should have a pod.
std::int64_t rollout_width(const kube::Object& daemon_set, std::int64_t desired);

}  // namespace fauxlet::fakes::controllers
