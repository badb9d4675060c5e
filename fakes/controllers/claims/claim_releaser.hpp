#pragma once

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::controllers {

/// Takes pods that will never run again out of their claims, frees the devices of a claim that nobody uses, and
/// deletes a finished pod's own claims. Its keys name claims.
class ClaimReleaser : public Controller {
 public:
  explicit ClaimReleaser(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  bool is_surely_in_use(const kube::ResourceClaim& claim) const;
  Object cached_pod(const Object& claim, const Json& reference) const;
  Task<ApiResult<Json>> remaining_consumers(kube::ResourceClaim claim);
  Task<ApiResult<Object>> release(kube::ResourceClaim claim, Json consumers);

  kube::Informer& pods_;
  kube::Informer& claims_;
};

}  // namespace fauxlet::fakes::controllers
