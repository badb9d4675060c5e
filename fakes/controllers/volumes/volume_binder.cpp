#include "fakes/controllers/volumes/volume_binder.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fakes/controllers/common/writes.hpp"
#include "fakes/controllers/volumes/claim_users.hpp"
#include "fauxlet/core/text.hpp"
#include "src/kube/volumes.hpp"

namespace fauxlet::fakes::controllers {
namespace {

constexpr Duration kBinderResyncPeriod = 15s;

/// The CSI drivers that have taken over from provisioners within Kubernetes.
constexpr std::pair<std::string_view, std::string_view> kMigratedProvisioners[] = {
    {"kubernetes.io/aws-ebs", "ebs.csi.aws.com"},
    {"kubernetes.io/azure-disk", "disk.csi.azure.com"},
    {"kubernetes.io/azure-file", "file.csi.azure.com"},
    {"kubernetes.io/cinder", "cinder.csi.openstack.org"},
    {"kubernetes.io/gce-pd", "pd.csi.storage.gke.io"},
    {"kubernetes.io/portworx-volume", "pxd.portworx.com"},
    {"kubernetes.io/vsphere-volume", "csi.vsphere.vmware.com"},
};

std::string_view provisioner_of(const Object& storage_class) {
  const std::string& named = storage_class.json()["provisioner"].str();
  for (const auto& [built_in, driver] : kMigratedProvisioners) {
    if (named == built_in) return driver;
  }
  return named;
}

Json bound_status(const Object& claim, const Object& volume) {
  Json status = claim.status();
  status.set("accessModes", volume.spec()["accessModes"]);
  if (status["phase"] == "Bound") return status;
  if (const Json& attributes = volume.spec()["volumeAttributesClassName"]; !attributes.is_null())
    status.set("currentVolumeAttributesClassName", attributes);
  return status.set("phase", "Bound").set("capacity", volume.spec()["capacity"]);
}

}  // namespace

VolumeBinder::VolumeBinder(Context& context)
    : Controller(context, "persistentvolume-controller", 1),
      claims_(context.caches.of(kube::kPersistentVolumeClaims)),
      classes_(context.caches.of(kube::kStorageClasses)),
      pods_(context.caches.of(kube::kPods)) {
  index_by_volume_claim(pods_);
  context.caches.of(kube::kPersistentVolumes).on_change(std::bind_front(&VolumeBinder::on_volume, this));
  claims_.on_change(std::bind_front(&VolumeBinder::on_claim, this));
  classes_.on_change([this](const Object&, const Object&) { revisit_unbound_claims(); });
  pods_.on_change([this](const Object& before, const Object& after) {
    if (!before && !kube::volume_claims_of(after).empty()) revisit_unbound_claims();
  });
}

void VolumeBinder::on_volume(const Object& before, const Object& after) {
  if (!after) {
    volumes_.put(before.name(), after);
    if (before.spec().has("claimRef")) queue.add(kube::claim_key_of(before));
    return;
  }
  if (!before) volumes_.put(after.name(), after);
  remember(after);
  queue.add(after.key());
  if (after.spec()["claimRef"]["uid"].empty()) revisit_unbound_claims();
}

void VolumeBinder::on_claim(const Object& before, const Object& after) {
  const Key key = (after ? after : before).key();
  if (after && after.status()["phase"] != "Bound") {
    unbound_.insert(key);
  } else {
    unbound_.erase(key);
  }
  if (after) queue.add(key);
  if (!after || kube::volume_name_of(before) != kube::volume_name_of(after)) {
    for (const Object& volume : volumes_.naming(key)) queue.add(volume.key());
  }
  if (before && after && kube::requested_size(after) > kube::requested_size(before))
    events.normal(after, "ExternalExpanding", "waiting for an external controller to expand this PVC");
  if (after.condition_is_true("FileSystemResizePending")) {
    context.platform.record(NotModelled{
        fmt::format("Growing a file system is not modelled: no kubelet does it for the claim {}.", key.str())});
  }
}

// Kubernetes looks at every claim in each period. A period in which nothing has changed is left out here.
void VolumeBinder::revisit_unbound_claims() {
  if (resync_.active() || unbound_.empty()) return;
  resync_ = executor.after(context.until_tick(kBinderResyncPeriod), Wait::Deadline, [this] {
    for (const Key& key : unbound_) queue.add(key);
  });
}

Task<Outcome> VolumeBinder::reconcile(Key key) {
  const Object object = key.ns.empty() ? volumes_.get(key.name) : claims_.get(key);
  if (!object) co_return Outcome::done();
  if (key.ns.empty()) co_return co_await sync_volume(object);
  if (object.annotations().has(kube::kBindCompleted)) co_return co_await keep_bound(object);
  if (kube::volume_name_of(object).empty()) co_return co_await find_volume(object);
  co_return co_await take_named_volume(object);
}

Task<Outcome> VolumeBinder::find_volume(Object claim) {
  const std::string class_name = kube::storage_class_of(claim);
  const Key class_key{"", class_name};
  const Object storage_class = classes_.get(class_key);
  const bool delayed = kube::waits_for_consumer(storage_class);
  Object volume = volumes_.reserved_for(claim);
  if (!volume && !delayed) volume = volumes_.best_for(claim);
  if (volume) co_return co_await bind(volume, claim);

  const Object usual = kube::names_storage_class(claim) ? Object() : kube::default_storage_class(classes_.all());
  if (usual) {
    claim.edit().edit("spec").set("storageClassName", usual.name());
    const auto written = co_await api.update(kube::kPersistentVolumeClaims, claim);
    co_return unless_gone(written);
  }
  if (delayed && !claim.annotations().has(kube::kSelectedNode)) {
    tell_of_consumers(claim);
  } else if (storage_class) {
    co_return co_await ask_provisioner(claim, storage_class);
  } else if (class_name.empty()) {
    events.normal(claim, "FailedBinding", "no persistent volumes available for this claim and no storage class is set");
  } else {
    events.warning(claim, "ProvisioningFailed", "storageclass.storage.k8s.io " + quote(class_name) + " not found");
  }
  co_return Outcome::done();
}

void VolumeBinder::tell_of_consumers(const Object& claim) {
  std::vector<std::string> names;
  for (const kube::Pod& pod : users_of_claim(pods_, claim.key())) {
    if (pod.node_name().empty() && pod.active()) names.push_back(pod.name());
  }
  if (names.empty())
    return events.normal(claim, "WaitForFirstConsumer", "waiting for first consumer to be created before binding");
  events.normal(claim, "WaitForPodScheduled",
                fmt::format("waiting for pod{} {} to be scheduled", names.size() > 1 ? "s" : "", join(names, ",")));
}

Task<Outcome> VolumeBinder::ask_provisioner(Object claim, Object storage_class) {
  const std::string provisioner(provisioner_of(storage_class));
  if (provisioner.starts_with("kubernetes.io/")) {
    events.warning(claim, "ProvisioningFailed", "no volume plugin matched name: " + provisioner);
  } else if (claim.annotations()[kube::kStorageProvisioner] != provisioner) {
    // The change brings the claim here again.
    claim.set_annotation(kube::kStorageProvisioner, provisioner);
    claim.set_annotation("volume.beta.kubernetes.io/storage-provisioner", provisioner);
    const auto written = co_await api.update(kube::kPersistentVolumeClaims, claim);
    co_return unless_gone(written);
  } else {
    events.normal(claim, "ExternalProvisioning",
                  fmt::format("Waiting for a volume to be created either by the external provisioner '{}' or manually "
                              "by the system administrator. If volume creation is delayed, please verify that the "
                              "provisioner is running and correctly registered.",
                              provisioner));
  }
  co_return Outcome::done();
}

Task<Outcome> VolumeBinder::take_named_volume(Object claim) {
  const Object volume = volumes_.get(kube::volume_name_of(claim));
  if (!volume) co_return Outcome::done();
  if (volume.spec().has("claimRef")) {
    if (kube::is_reserved_for_claim(volume, claim)) co_return co_await bind(volume, claim);
    events.warning(claim, "FailedBinding", "volume " + quote(volume.name()) + " already bound to a different claim.");
    co_return Outcome::done();
  }
  const std::string mismatch = kube::volume_mismatch(volume, claim);
  if (mismatch.empty()) co_return co_await bind(volume, claim);
  events.warning(claim, "VolumeMismatch", "Cannot bind to requested volume " + quote(volume.name()) + ": " + mismatch);
  co_return Outcome::done();
}

Task<Outcome> VolumeBinder::keep_bound(Object claim) {
  const Object volume = volumes_.get(kube::volume_name_of(claim));
  if (kube::volume_name_of(claim).empty())
    return lose(claim, "ClaimLost", "Bound claim has lost reference to PersistentVolume. Data on the volume is lost!");
  if (!volume)
    return lose(claim, "ClaimLost", "Bound claim has lost its PersistentVolume. Data on the volume is lost!");
  if (!volume.spec().has("claimRef") || volume.spec()["claimRef"]["uid"] == claim.uid()) return bind(volume, claim);
  return lose(claim, "ClaimMisbound", "Two claims are bound to the same volume, this one is bound incorrectly");
}

Task<Outcome> VolumeBinder::lose(Object claim, const char* reason, const char* message) {
  if (claim.status()["phase"] == "Lost") co_return Outcome::done();
  const Json status = Json::map({{"phase", "Lost"}});
  const auto written = co_await write_status(api, kube::kPersistentVolumeClaims, claim, status);
  if (written) events.warning(claim, reason, message);
  co_return unless_gone(written);
}

// The volume comes first, so that an interrupted binding is found again by its reservation.
Task<Outcome> VolumeBinder::bind(Object volume, Object claim) {
  auto saved = co_await save(kube::reserved_for_claim(volume, claim));
  if (saved) saved = co_await set_phase(*saved, "Bound", std::string());
  if (!saved) co_return saved;

  ApiResult<Object> bound = claim;
  if (!kube::is_fully_bound(claim)) {
    if (kube::volume_name_of(claim).empty()) claim.set_annotation(kube::kBoundByController, "yes");
    claim.set_annotation(kube::kBindCompleted, "yes");
    claim.edit().edit("spec").set("volumeName", volume.name());
    bound = co_await api.update(kube::kPersistentVolumeClaims, claim);
  }
  if (bound) bound = co_await write_status(api, kube::kPersistentVolumeClaims, *bound, bound_status(*bound, *saved));
  co_return unless_gone(bound);
}

}  // namespace fauxlet::fakes::controllers
