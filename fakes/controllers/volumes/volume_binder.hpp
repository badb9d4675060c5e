#pragma once

#include <set>
#include <string>

#include "fakes/controllers/common/controller.hpp"
#include "fakes/platform/volume_pool.hpp"

namespace fauxlet::fakes::controllers {

/// Binds PersistentVolumeClaims to PersistentVolumes, asks provisioners for missing ones, and reclaims those that are
/// released. A key with a namespace names a claim, and one without a volume.
class VolumeBinder : public Controller {
 public:
  explicit VolumeBinder(Context& context);

 private:
  Task<Outcome> reconcile(Key key) override;
  void on_volume(const Object& before, const Object& after);
  void on_claim(const Object& before, const Object& after);
  void revisit_unbound_claims();

  // These are in volume_binder.cpp.
  Task<Outcome> find_volume(Object claim);
  Task<Outcome> take_named_volume(Object claim);
  Task<Outcome> keep_bound(Object claim);
  Task<Outcome> ask_provisioner(Object claim, Object storage_class);
  Task<Outcome> bind(Object volume, Object claim);
  Task<Outcome> lose(Object claim, const char* reason, const char* message);
  void tell_of_consumers(const Object& claim);

  // These are in volume_phases.cpp.
  Task<Outcome> sync_volume(Object volume);
  Task<Outcome> release(Object volume);
  Task<Outcome> unbind(Object volume);
  Task<Outcome> fail(Object volume, const char* reason, std::string message);
  Task<ApiResult<Object>> set_phase(Object volume, const char* phase, std::string message);
  /// Writes the volume unless it is unchanged.
  Task<ApiResult<Object>> save(Object volume);
  void remember(const Object& volume);

  kube::Informer& claims_;
  kube::Informer& classes_;
  kube::Informer& pods_;
  /// Ahead of the cache by this controller's own writes, so that no volume is offered twice.
  VolumePool volumes_;
  std::set<Key> unbound_;
  Timer resync_;
};

}  // namespace fauxlet::fakes::controllers
