#include "fauxlet/admission/claim_reservation.hpp"

#include <fmt/format.h>

#include <string>
#include <vector>

#include "fauxlet/core/probe.hpp"
#include "src/kube/pod_group.hpp"

namespace fauxlet::admission {
namespace {

const Probe kUnreservedPodRefused("admission/claim-not-reserved",
                                  "A kubelet refuses a pod that its claim does not list");
const Probe kStaleCacheOverruled("admission/stale-claim-cache-overruled",
                                 "A live read admits a pod whose reservation the cache has not seen");

}  // namespace

Result<> check_reserved(const kube::Pod& pod, const kube::ResourceClaim& claim) {
  if (kube::is_reserved_for(claim, pod)) return {};
  return Error{fmt::format("pod {} ({}) is not allowed to use ResourceClaim {} ({})", pod.name(), pod.uid(),
                           claim.name(), claim.uid())};
}

ClaimReservation::ClaimReservation(Executor& executor, kube::Client& client, Reads reads)
    : executor_(executor), client_(client) {
  if (reads == Reads::Cached) cache_.emplace(executor, client, kube::kResourceClaims, "", kube::Selection{});
}

Task<Result<>> ClaimReservation::admit(kube::Pod pod) {
  const std::vector<std::string> names = pod.claim_names();
  for (const std::string& name : names) {
    const kube::Key key{pod.ns(), name};
    if (cache_ && kube::is_reserved_for(cache_->get(key), pod)) continue;

    const auto claim = co_await client_.get(kube::kResourceClaims, key);
    if (!claim) continue;
    const Result<> reserved = check_reserved(pod, *claim);
    if (!reserved) {
      executor_.reach(kUnreservedPodRefused);
      co_return reserved;
    }
    if (cache_) executor_.reach(kStaleCacheOverruled);
  }
  co_return Result<>();
}

}  // namespace fauxlet::admission
