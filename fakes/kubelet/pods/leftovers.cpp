#include "fakes/kubelet/pods/leftovers.hpp"

#include "fakes/kubelet/containers/stopping.hpp"
#include "fakes/kubelet/delays.hpp"
#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::kubelet {

Task<> release_leftovers(Context& context, DraManager& claims, std::string pod_uid) {
  co_await stop_leftovers(context, pod_uid);
  for (Wait why = Wait::Deadline; claims.pods_with_claims().contains(pod_uid); why = Wait::Retry) {
    co_await sleep(context.executor, kClaimReconcilePeriod, why);
    const Result<> unprepared = co_await claims.unprepare(pod_uid);
    if (!unprepared)
      context.executor.log("cannot unprepare the claims of pod " + pod_uid + ": " + unprepared.error().message);
  }
}

}  // namespace fauxlet::fakes::kubelet
