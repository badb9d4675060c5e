#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fauxlet/kube/work_queue.hpp"
#include "src/controllers/lvm/keeper.hpp"
#include "src/controllers/lvm/status.hpp"
#include "src/controllers/lvm/wanted.hpp"

namespace fauxlet::controllers::lvm {

/// Serves the cluster's one LVMCluster. What it makes has fixed names, so every change leads to the same pass.
class Operator {
 public:
  struct Options {
    /// Without the operator's image, which is read from its pod.
    Installation installation;
    std::string pod_name;
    bool manages_constraints = true;
  };

  Operator(Executor& executor, kube::Client& api, Options options);

 private:
  Task<> start();
  void follow(kube::Informer& informer);
  Task<kube::Outcome> reconcile();
  Task<kube::Outcome> serve(LvmCluster cluster);
  Task<kube::Outcome> release(LvmCluster cluster);
  Task<kube::Outcome> refuse_all(std::vector<kube::Object> clusters);
  /// Returns the DaemonSets.
  Task<kube::ApiResult<std::vector<kube::Object>>> apply(LvmCluster cluster);
  Task<kube::ApiResult<>> learn_own_image();
  Task<kube::ApiResult<>> detect_openshift();
  Task<kube::Outcome> report(LvmCluster cluster, Readiness verdict);
  Task<kube::Outcome> fail(LvmCluster cluster, kube::ApiError error);
  /// The reports of the nodes that some class selects.
  std::vector<kube::Object> reports_in_use(const LvmCluster& cluster) const;
  Json gather(const LvmCluster& cluster) const;

  Executor& executor_;
  kube::Client& api_;
  Options options_;
  kube::WorkQueue queue_;
  kube::Informer clusters_;
  kube::Informer nodes_;
  kube::Informer refusals_;
  Keeper node_statuses_;
  Keeper csi_drivers_;
  Keeper daemon_sets_;
  Keeper volume_groups_;
  Keeper storage_classes_;
  /// Once the cluster is known to be OpenShift.
  std::optional<Keeper> constraints_;
};

}  // namespace fauxlet::controllers::lvm
