#pragma once

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::controllers {

/// Takes pods that will never run again, and PodGroups that are gone, out of their claims, frees the devices of a claim
/// that nobody uses, and deletes a finished pod's own claims. Its keys name claims.
class ClaimReleaser : public Controller {
 public:
  explicit ClaimReleaser(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  bool is_surely_in_use(const kube::ResourceClaim& claim) const;
  /// Null for a kind of consumer that is not this controller's to judge.
  const kube::Informer* cache_for(const Json& consumer) const;
  Task<ApiResult<Json>> remaining_consumers(kube::ResourceClaim claim);
  Task<ApiResult<Object>> release(kube::ResourceClaim claim, Json consumers);

  kube::Informer& pods_;
  kube::Informer& claims_;
  /// Null if groups have no claims.
  kube::Informer* groups_ = nullptr;
};

}  // namespace fauxlet::fakes::controllers
