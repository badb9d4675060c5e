#include <fmt/format.h>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/volumes/volume_binder.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

bool is_released(const Object& volume) {
  return volume.status()["phase"] == "Released" || volume.status()["phase"] == "Failed";
}

bool is_deleted_by_its_provisioner(const Object& volume) {
  const std::string& provisioner = volume.annotations()[kube::kProvisionedBy].str();
  return provisioner.empty() ? volume.spec().has("csi") : !provisioner.starts_with("kubernetes.io/");
}

/// Why Kubernetes itself cannot delete the volume; empty if it can.
std::string obstacle_to_deletion(const Object& volume) {
  if (!volume.spec().has("hostPath")) {
    return fmt::format("error getting deleter volume plugin for volume {}: no deletable volume plugin matched",
                       quote(volume.name()));
  }
  const std::string& path = volume.spec()["hostPath"]["path"].str();
  if (contains(path.substr(0, path.size() - 1), "/tmp/")) return "";
  return "host_path deleter only supports /tmp/.+ but received provided " + path;
}

}  // namespace

Task<Outcome> VolumeBinder::sync_volume(Object volume) {
  const std::string uid = volume.spec()["claimRef"]["uid"].str();
  if (uid.empty()) co_return co_await set_phase(volume, "Available", std::string());

  const Key key = kube::claim_key_of(volume);
  Object claim = claims_.get(key);
  if (claim.uid() != uid) {
    // Releasing may destroy data, so it never rests on the cache alone.
    ApiResult<Object> live = Object();
    if (!is_released(volume) && !key.ns.empty())
      live = co_await read_live(api, kube::kPersistentVolumeClaims, key, uid);
    if (!live) co_return live;
    if (!*live) co_return co_await release(volume);
    claim = *live;
  }
  if (kube::volume_name_of(claim) == volume.name()) {
    if (claim.status()["phase"] != "Bound") queue.add(key);
    co_return co_await set_phase(volume, "Bound", std::string());
  }
  if (!kube::volume_name_of(claim).empty()) {
    const bool disposable =
        volume.annotations().has(kube::kProvisionedBy) && volume.spec()["persistentVolumeReclaimPolicy"] == "Delete";
    auto work = disposable ? release(volume) : unbind(volume);
    co_return co_await work;
  }
  if (volume.spec()["volumeMode"] == claim.spec()["volumeMode"]) {
    queue.add(key);
    co_return Outcome::done();
  }
  const std::string_view because = "due to incompatible volumeMode.";
  events.warning(volume, "VolumeMismatch",
                 fmt::format("Cannot bind PersistentVolume to requested PersistentVolumeClaim {} {}",
                             quote(claim.name()), because));
  events.warning(claim, "VolumeMismatch",
                 fmt::format("Cannot bind PersistentVolume {} to requested PersistentVolumeClaim {}",
                             quote(volume.name()), because));
  co_return Outcome::done();
}

Task<Outcome> VolumeBinder::release(Object volume) {
  if (!is_released(volume)) {
    // The change brings the volume here again.
    co_return co_await set_phase(volume, "Released", std::string());
  }
  const std::string policy = volume.spec()["persistentVolumeReclaimPolicy"].str();
  if (policy == "Recycle") {
    if (!volume.spec().has("hostPath") && !volume.spec().has("nfs"))
      co_return co_await fail(volume, "VolumeFailedRecycle", std::string("No recycler plugin found for the volume!"));
    context.platform.record(NotModelled{
        fmt::format("The reclaim policy Recycle is not modelled: PersistentVolume {} stays Released.", volume.name())});
  }
  if (policy != "Delete" || is_deleted_by_its_provisioner(volume)) co_return Outcome::done();
  const std::string obstacle = obstacle_to_deletion(volume);
  if (!obstacle.empty()) co_return co_await fail(volume, "VolumeFailedDelete", obstacle);
  const auto removed = co_await api.remove(kube::kPersistentVolumes, volume);
  co_return unless_gone(removed);
}

// A reservation that a user made keeps the claim's name.
Task<Outcome> VolumeBinder::unbind(Object volume) {
  if (volume.edit().erase_at({"metadata", "annotations", kube::kBoundByController})) {
    volume.edit().erase_at({"spec", "claimRef"});
  } else {
    volume.edit().erase_at({"spec", "claimRef", "uid"});
  }
  const auto saved = co_await save(volume);
  co_return unless_gone(saved);
}

Task<Outcome> VolumeBinder::fail(Object volume, const char* reason, std::string message) {
  if (volume.status()["phase"] == "Failed") co_return Outcome::done();
  const auto failed = co_await set_phase(volume, "Failed", message);
  if (failed) events.warning(volume, reason, message);
  co_return unless_gone(failed);
}

Task<ApiResult<Object>> VolumeBinder::set_phase(Object volume, const char* phase, std::string message) {
  if (volume.status()["phase"] == phase) co_return volume;
  const Json status = Json::map({{"message", message}, {"phase", phase}});
  auto written = co_await write_status(api, kube::kPersistentVolumes, volume, status);
  if (written) remember(*written);
  co_return written;
}

Task<ApiResult<Object>> VolumeBinder::save(Object volume) {
  if (volume == volumes_.get(volume.name())) co_return volume;
  auto written = co_await api.update(kube::kPersistentVolumes, volume);
  if (written) remember(*written);
  co_return written;
}

void VolumeBinder::remember(const Object& volume) {
  const Object known = volumes_.get(volume.name());
  if (known.uid() == volume.uid() && parse_integer(volume.resource_version()) > parse_integer(known.resource_version()))
    volumes_.put(volume.name(), volume);
}

}  // namespace fauxlet::fakes::controllers
