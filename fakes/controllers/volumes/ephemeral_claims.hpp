#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

bool has_ephemeral_volume(const Object& pod);

/// Makes the PersistentVolumeClaim of each generic ephemeral volume. Its keys name pods.
class EphemeralClaims : public Controller {
 public:
  explicit EphemeralClaims(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<Result<>> provide(Object pod, Json entry);

  kube::Informer& claims_;
  kube::Informer& pods_;
};

}  // namespace fauxlet::fakes::controllers
