#pragma once

#include <map>
#include <string>

#include "fakes/scheduler/claim_cache.hpp"
#include "fakes/scheduler/claim_writer.hpp"
#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/placement/decision.hpp"
#include "fakes/scheduler/volume_binder.hpp"
#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/core/result.hpp"
#include "fauxlet/core/task.hpp"
#include "fauxlet/kube/client.hpp"
#include "fauxlet/kube/events.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// Makes a placement real: binds the volumes, writes the claims, waits for their devices, and binds the pod.
class Binder {
 public:
  Binder(Executor& executor, kube::Client& api, kube::EventRecorder& events, const Cluster& cluster, ClaimCache& cache,
         ClaimWriter& writer, VolumeBinder& volumes);

  /// Holds the placement's devices from this call on. Succeeds once the pod is bound, by whomever; if it fails,
  /// no claim stays reserved for a pod that will be tried again.
  Task<Result<>> bind(kube::Pod pod, Placement placement);

  /// Makes the pods that wait for binding conditions look again at their next poll.
  void recheck_conditions();

 private:
  Task<Result<>> bind_or_undo(kube::Pod pod, Placement placement);
  Task<Result<>> prepare(const kube::Pod& pod, Placement& placement);
  Task<Result<>> record_claims(const kube::Pod& pod, const Placement& placement);
  Task<Result<>> wait_for_devices(const kube::Pod& pod, const Placement& placement);
  Result<bool> devices_ready(const kube::Pod& pod, const Placement& placement) const;
  Task<Result<>> post_binding(const kube::Pod& pod, const std::string& node);

  Executor& executor_;
  kube::Client& api_;
  kube::EventRecorder& events_;
  const Cluster& cluster_;
  ClaimCache& cache_;
  ClaimWriter& writer_;
  VolumeBinder& volumes_;
  /// By pod UID.
  std::map<std::string, Promise<bool>> waiting_;
};

}  // namespace fauxlet::fakes::scheduler
