#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Removes the tracking finalizer, whatever else has changed in the pod.
Task<ApiResult<>> untrack_pod(kube::Client& api, Object pod);

/// Frees the pods that no Job will count any more. Its keys name pods.
class JobPodUntracker : public Controller {
 public:
  explicit JobPodUntracker(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  bool seems_abandoned(const Object& pod) const;

  kube::Informer& jobs_;
  kube::Informer& pods_;
};

}  // namespace fauxlet::fakes::controllers
