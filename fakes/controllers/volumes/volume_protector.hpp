#pragma once

#include "fakes/controllers/common/controller.hpp"

namespace fauxlet::fakes::controllers {

/// Lets a deleted PersistentVolumeClaim go once no scheduled pod uses it, and a deleted PersistentVolume once it is not
/// bound. A key names a volume, a claim, or with its namespace alone all deleted claims there.
class VolumeProtector : public Controller {
 public:
  explicit VolumeProtector(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  Task<Outcome> release_claims(std::string ns);
  void wake_namespace(const std::string& ns);

  kube::Informer& claims_;
  kube::Informer& volumes_;
  kube::Informer& pods_;
};

}  // namespace fauxlet::fakes::controllers
