#pragma once

#include <string>
#include <vector>

#include "fauxlet/kube/node.hpp"
#include "src/controllers/lvm/api.hpp"

namespace fauxlet::controllers::lvm {

/// The reason and the message of the condition `Ready`, which is true for the reason "Ready" alone.
struct Readiness {
  std::string reason;
  std::string message;
};

/// What one node's volume group manager reports: a list of `{name, status, reason, message, devices}`.
struct NodeReport {
  kube::Node node;
  Json groups;
};

/// For `status.deviceClassStatuses`. A node counts for a class only while the class selects it.
Json gather_classes(const LvmCluster& cluster, const std::vector<NodeReport>& reports);

/// `refusals` are the Events that tell of pods that could not be created.
Readiness judge(const std::vector<kube::Object>& daemon_sets, const std::vector<kube::Object>& refusals,
                const Json& classes);

Json status_of(const LvmCluster& cluster, const Readiness& verdict, const Json& classes, Time now);

}  // namespace fauxlet::controllers::lvm
