#pragma once

#include <map>
#include <string>
#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/common/family.hpp"
#include "fakes/controllers/common/pod_control.hpp"
#include "fakes/controllers/common/revision_history.hpp"
#include "fakes/controllers/daemonset/daemon_plan.hpp"
#include "fakes/controllers/daemonset/steady_nodes.hpp"

namespace fauxlet::fakes::controllers {

class DaemonSetController : public Controller {
 public:
  explicit DaemonSetController(Context& context);

 private:
  /// The failed pods that were removed from one node.
  struct Failures {
    int count = 0;
    Time last;
  };

  Task<Outcome> reconcile(Key key) override;
  SteadyNodes& steady_nodes_of(const Object& daemon_set, const std::string& hash);
  Task<ApiResult<DaemonPlan>> make_plan(Object daemon_set, const DaemonPod& wanted, SteadyNodes& steady);
  Task<ApiResult<>> carry_out(Object daemon_set, const DaemonPod& wanted, DaemonPlan plan);
  bool may_replace(const Object& daemon_set, const kube::Pod& finished);

  kube::Informer& daemon_sets_;
  kube::Informer& nodes_;
  kube::Informer& pods_;
  PodControl control_;
  Family family_;
  RevisionHistory history_;
  /// Only a DaemonSet's own pass replaces or removes its entry.
  std::map<Key, SteadyNodes> steady_;
  /// By DaemonSet and node; forgotten when the DaemonSet's spec changes.
  std::map<Key, std::map<std::string, Failures>> failures_;
};

}  // namespace fauxlet::fakes::controllers
