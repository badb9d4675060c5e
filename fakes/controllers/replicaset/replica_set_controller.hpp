#pragma once

#include <vector>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/controllers/common/expendable.hpp"
#include "fakes/controllers/common/family.hpp"
#include "fakes/controllers/common/pod_control.hpp"
#include "fakes/controllers/replicaset/replicas.hpp"

namespace fauxlet::fakes::controllers {

class ReplicaSetController : public Controller {
 public:
  explicit ReplicaSetController(Context& context)
      : ReplicaSetController(context, kube::kReplicaSets, "replicaset-controller") {}

 protected:
  ReplicaSetController(Context& context, const kube::Resource& resource, const std::string& name);

 private:
  Task<Outcome> reconcile(Key key) override;
  void on_pod(const kube::Pod& before, const kube::Pod& after);
  /// Gives none if pods have to be adopted or released first.
  Replicas* settled_replicas_of(const Object& replica_set);
  Task<ApiResult<>> resize(Object replica_set, Replicas& active);

  kube::Informer& replica_sets_;
  PodControl control_;
  Family pods_;
  /// These are found by their owner's namespace and UID.
  std::map<Key, Replicas> replicas_;
};

extern const kube::Resource kReplicationControllers;

/// A ReplicationController is a ReplicaSet with a simpler selector.
class ReplicationManager : public ReplicaSetController {
 public:
  explicit ReplicationManager(Context& context)
      : ReplicaSetController(context, kReplicationControllers, "replication-controller") {}
};

}  // namespace fauxlet::fakes::controllers
