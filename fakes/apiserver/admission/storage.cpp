#include "fakes/apiserver/admission/plugins.hpp"
#include "fakes/common/attributes_class.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::apiserver {

kube::ApiResult<> give_default_storage_class(admission::Attributes& write, WriteContext& context) {
  if (!creates(write, kube::kPersistentVolumeClaims) || kube::names_storage_class(write.object)) return {};
  if (const kube::Object usual = kube::default_storage_class(context.objects.all(kube::kStorageClasses, "")))
    write.object.edit().set_at({"spec", "storageClassName"}, usual.name());
  return {};
}

kube::ApiResult<> protect_storage_object(admission::Attributes& write, WriteContext& /*context*/) {
  if (creates(write, kube::kPersistentVolumes)) write.object.add_finalizer(kube::kVolumeProtection);
  if (creates(write, kube::kPersistentVolumeClaims)) write.object.add_finalizer(kube::kClaimProtection);
  if (creates(write, kAttributesClasses)) write.object.add_finalizer(kAttributesClassProtection);
  return {};
}

kube::ApiResult<> guard_claim_growth(const admission::Attributes& write, WriteContext& context) {
  const kube::Object& old = write.old_object;
  if (!old || !writes(write, kube::kPersistentVolumeClaims)) return {};
  if (kube::requested_size(write.object) <= kube::requested_size(old)) return {};
  if (old.status()["phase"] != "Bound") return forbid(write, "Only bound persistent volume claims can be expanded");
  const kube::Object storage_class = context.objects.find(kube::kStorageClasses, {"", kube::storage_class_of(old)});
  if (storage_class.json()["allowVolumeExpansion"].boolean()) return {};
  return forbid(write,
                "only dynamically provisioned pvc can be resized and the storageclass that provisions the pvc must "
                "support resize");
}

}  // namespace fauxlet::fakes::apiserver
