#include "src/plugin/provisioner.hpp"

#include <fmt/format.h>

#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::plugin {
namespace {

/// It keeps a deleted volume until its storage is gone.
constexpr std::string_view kProvisionerFinalizer = "external-provisioner.volume.kubernetes.io/finalizer";

kube::Object provisioned_volume(const std::string& name, const std::string& driver, const kube::Object& claim,
                                const kube::Object& storage_class, const CsiMap& topology) {
  Json attributes = storage_class.json()["parameters"];
  const Json fs_type = attributes["csi.storage.k8s.io/fstype"];
  attributes.erase("csi.storage.k8s.io/fstype");
  Json spec = Json::map(
      {{"accessModes", claim.spec()["accessModes"]},
       {"capacity", Json::map({{"storage", kube::requested_size(claim).str()}})},
       {"csi",
        Json::map({{"driver", driver}, {"fsType", fs_type}, {"volumeAttributes", attributes}, {"volumeHandle", name}})},
       {"mountOptions", storage_class.json()["mountOptions"]},
       {"persistentVolumeReclaimPolicy", storage_class.json()["reclaimPolicy"]},
       {"storageClassName", storage_class.name()},
       {"volumeMode", claim.spec()["volumeMode"]}});
  Json term;
  for (const auto& [label, value] : topology)
    term.edit("matchExpressions")
        .push(Json::map({{"key", label}, {"operator", "In"}, {"values", Json::list({value})}}));
  if (!term.is_null()) spec.set_at({"nodeAffinity", "required", "nodeSelectorTerms"}, Json::list({term}));

  kube::Object volume(kube::kPersistentVolumes, {"", name});
  volume.edit().set("spec", std::move(spec));
  volume = kube::reserved_for_claim(volume, claim);
  volume.edit().set_at({"metadata", "annotations"}, Json::map({{kube::kProvisionedBy, driver}}));
  volume.add_finalizer(kProvisionerFinalizer);
  return volume;
}

}  // namespace

Provisioner::Provisioner(Executor& executor, kube::Client& api, kube::Informers& informers, std::string driver,
                         VolumeSupply& supply)
    : api_(api),
      driver_(std::move(driver)),
      supply_(supply),
      claims_(informers.of(kube::kPersistentVolumeClaims)),
      volumes_(informers.of(kube::kPersistentVolumes)),
      classes_(informers.of(kube::kStorageClasses)),
      events_(executor, api, driver_, ""),
      queue_(executor, {.name = "provisioner", .workers = 8, .back_off = {1s, 5min}}, [this](const kube::Key& key) {
        return key.ns.empty() ? reclaim(volumes_.get(key)) : provision(claims_.get(key));
      }) {
  queue_.follow(claims_);
  queue_.follow(volumes_);
}

Task<kube::Outcome> Provisioner::provision(kube::Object claim) {
  const kube::Key key{"", "pvc-" + claim.uid()};
  if (claim.annotations()[kube::kStorageProvisioner] != driver_ || !kube::volume_name_of(claim).empty() ||
      claim.deleting() || volumes_.get(key) || !supply_.concerns(claim)) {
    co_return kube::Outcome::done();
  }
  const kube::Key class_key{"", kube::storage_class_of(claim)};
  const kube::Object storage_class = classes_.get(class_key);
  if (!storage_class) co_return Error{"there is no StorageClass " + class_key.name};
  const bool placed = claim.annotations().has(kube::kSelectedNode);
  if (kube::waits_for_consumer(storage_class) && !placed) co_return kube::Outcome::done();

  events_.normal(claim, "Provisioning",
                 "External provisioner is provisioning volume for claim " + quote(claim.key().str()));
  const RpcResult<CsiMap> topology = co_await supply_.create(key.name, claim, storage_class);
  if (!topology) {
    const std::string why = topology.error().str();
    events_.warning(claim, "ProvisioningFailed",
                    fmt::format("failed to provision volume with StorageClass {}: {}", quote(class_key.name), why));
    if (!placed || topology.error().code != RpcCode::ResourceExhausted) co_return Error{why};
    claim.edit().erase_at({"metadata", "annotations", kube::kSelectedNode});
    co_return co_await api_.update(kube::kPersistentVolumeClaims, claim);
  }
  // The storage exists now, so the volume must come to exist too, whatever becomes of the claim.
  const kube::Object volume = provisioned_volume(key.name, driver_, claim, storage_class, *topology);
  const auto created = co_await api_.create(kube::kPersistentVolumes, volume);
  if (!created && !created.error().already_exists()) co_return created;
  if (created) events_.normal(claim, "ProvisioningSucceeded", "Successfully provisioned volume " + key.name);
  co_return kube::Outcome::done();
}

Task<kube::Outcome> Provisioner::reclaim(kube::Object volume) {
  if (volume.annotations()[kube::kProvisionedBy] != driver_ || !supply_.concerns(volume))
    co_return kube::Outcome::done();
  const bool disposable = volume.spec()["persistentVolumeReclaimPolicy"] == "Delete";
  const bool released = disposable && volume.status()["phase"] == "Released";
  if (released && !volume.deleting()) co_return co_await api_.remove(kube::kPersistentVolumes, volume);
  if (!volume.deleting() || volume.status()["phase"] == "Bound" || !volume.remove_finalizer(kProvisionerFinalizer))
    co_return kube::Outcome::done();
  if (released) {
    const RpcResult<> destroyed = co_await supply_.destroy(volume);
    if (!destroyed) {
      events_.warning(volume, "VolumeFailedDelete", destroyed.error().str());
      co_return Error{destroyed.error().str()};
    }
  }
  Json patch;
  patch.set_at({"metadata", "$deleteFromPrimitiveList/finalizers"}, Json::list({kProvisionerFinalizer}));
  co_return co_await api_.patch(kube::kPersistentVolumes, volume.key(), kube::PatchType::Strategic, patch);
}

std::string topology_value_of(const kube::Object& volume, std::string_view label) {
  const Json& term = volume.spec()["nodeAffinity"]["required"]["nodeSelectorTerms"].item(0);
  return term["matchExpressions"].item_with("key", label)["values"].item(0).str();
}

kube::Object storage_capacity(const std::string& ns, const kube::Object& storage_class, const std::string& label,
                              const std::string& node, const kube::Quantity& free) {
  kube::Object capacity(kube::kCsiStorageCapacities, {ns, storage_class.name() + "-" + node});
  const Json owner = Json::map({{"apiVersion", storage_class.api_version()},
                                {"kind", storage_class.kind()},
                                {"name", storage_class.name()},
                                {"uid", storage_class.uid()}});
  capacity.edit().set_at({"metadata", "ownerReferences"}, Json::list({owner}));
  capacity.edit().set("storageClassName", storage_class.name()).set("capacity", free.str());
  capacity.edit().set_at({"nodeTopology", "matchLabels", label}, node);
  return capacity;
}

}  // namespace fauxlet::plugin
