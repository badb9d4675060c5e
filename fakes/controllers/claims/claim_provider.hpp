#pragma once

#include <string>

#include "fakes/controllers/common/controller.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::controllers {

/// Generates a pod's claims from their templates, and reserves allocated claims for a pod that was bound without
/// the scheduler. Its keys name pods. A second one serves PodGroups, which list their claims just as pods do.
class ClaimProvider : public Controller {
 public:
  ClaimProvider(Context& context, const kube::Resource& owners);

 private:
  Task<Outcome> reconcile(Key key) override;
  void consider_pods_waiting_for(const std::string& subject);
  /// None unless the pod has a group that may have claims, and that exists.
  Object group_of(const kube::Pod& pod) const;
  bool needs_work(const kube::Pod& pod) const;
  Task<Outcome> generate_claims(kube::Pod pod);
  Task<Result<std::string>> provide(kube::Pod pod, kube::PodClaim entry);
  Task<Result<std::string>> create_claim(kube::Pod pod, kube::PodClaim entry);
  Task<Outcome> reserve_claims(kube::Pod pod);

  kube::Informer& pods_;
  kube::Informer& claims_;
  kube::Informer& templates_;
  /// Null if groups have no claims.
  kube::Informer* groups_ = nullptr;
};

}  // namespace fauxlet::fakes::controllers
