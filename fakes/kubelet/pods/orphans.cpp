#include "fakes/kubelet/pods/orphans.hpp"

#include "fakes/kubelet/containers/pod_files.hpp"
#include "fakes/kubelet/containers/stopping.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

const Probe kOrphanFound("kubelet/orphan-cleared", "A kubelet finds what is left of a pod that went while it was down");

Task<> clear_orphan(Context& context, DraManager& claims, VolumeManager& volumes, std::string pod_uid) {
  context.executor.reach(kOrphanFound);
  co_await stop_leftovers(context, pod_uid);
  co_await volumes.unmount(pod_uid);
  for (Wait why = Wait::Deadline; claims.pods_with_claims().contains(pod_uid); why = Wait::Retry) {
    co_await sleep(context.executor, kClaimReconcilePeriod, why);
    const Result<> unprepared = co_await claims.unprepare(pod_uid);
    if (!unprepared)
      context.executor.log("cannot unprepare the claims of pod " + pod_uid + ": " + unprepared.error().message);
  }
  erase_pod(context, pod_uid);
}

}  // namespace

void clear_orphans(Context& context, DraManager& claims, VolumeManager& volumes,
                   const std::set<std::string>& known_pod_uids) {
  std::set<std::string> uids = claims.pods_with_claims();
  for (const runtime::PodState* state : context.runtime.pods()) uids.insert(state->uid);
  for (const std::string& uid : context.host.files().list(kPodsDirectory).value_or({})) uids.insert(uid);
  for (const std::string& uid : uids) {
    if (!known_pod_uids.contains(uid)) context.executor.spawn(clear_orphan(context, claims, volumes, uid));
  }
}

}  // namespace fauxlet::fakes::kubelet
