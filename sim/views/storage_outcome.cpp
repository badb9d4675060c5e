#include "sim/views/storage_outcome.hpp"

#include "src/kube/volumes.hpp"

namespace fauxlet::sim {
namespace {

bool is_of_kind(const kube::Object& object, const kube::Resource& resource) {
  return object.kind() == resource.kind && object.api_version() == resource.api_version();
}

}  // namespace

bool is_storage_history(const kube::Resource& resource) {
  return resource == kube::kCsiNodes || resource == kube::kCsiStorageCapacities;
}

std::optional<std::string> storage_subject(const kube::Object& object) {
  if (is_of_kind(object, kube::kPersistentVolumes)) return "*";
  if (is_of_kind(object, kube::kVolumeAttachments)) return "* of " + object.spec()["attacher"].str();
  if (is_of_kind(object, kube::kPersistentVolumeClaims) && object.controller()["kind"] == "Pod")
    return object.ns() + "/* of a Pod";
  return std::nullopt;
}

std::optional<Json> storage_state(const kube::Object& object) {
  if (is_of_kind(object, kube::kVolumeAttachments)) return Json::map({{"attached", object.status()["attached"]}});
  const bool is_volume = is_of_kind(object, kube::kPersistentVolumes);
  if (!is_volume && !is_of_kind(object, kube::kPersistentVolumeClaims)) return std::nullopt;
  return Json::map({{"class", kube::storage_class_of(object)},
                    {"phase", object.status()["phase"]},
                    {"size", (is_volume ? kube::volume_size(object) : kube::requested_size(object)).str()}});
}

}  // namespace fauxlet::sim
