#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/result.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/quantity.hpp"

// What the API's storage objects mean. A volume is a PersistentVolume here, and a claim a PersistentVolumeClaim.

namespace fauxlet::kube {

inline constexpr std::string_view kBindCompleted = "pv.kubernetes.io/bind-completed";
inline constexpr std::string_view kBoundByController = "pv.kubernetes.io/bound-by-controller";
inline constexpr std::string_view kProvisionedBy = "pv.kubernetes.io/provisioned-by";
inline constexpr std::string_view kSelectedNode = "volume.kubernetes.io/selected-node";
inline constexpr std::string_view kStorageProvisioner = "volume.kubernetes.io/storage-provisioner";
inline constexpr std::string_view kBetaStorageClass = "volume.beta.kubernetes.io/storage-class";
inline constexpr std::string_view kClaimProtection = "kubernetes.io/pvc-protection";
inline constexpr std::string_view kVolumeProtection = "kubernetes.io/pv-protection";
inline constexpr std::string_view kStatefulPodNameLabel = "statefulset.kubernetes.io/pod-name";
inline constexpr std::string_view kPodIndexLabel = "apps.kubernetes.io/pod-index";

/// The claim behind an entry of a pod's `spec.volumes`; empty if it has none.
std::string claim_name_of(const Object& pod, const Json& entry);
/// Each claim of the pod, once.
std::vector<std::string> volume_claims_of(const Object& pod);
/// The same as "NAMESPACE/NAME", for an informer's index.
std::vector<std::string> volume_claim_index(const Object& pod);
/// Whether a container has this entry of `spec.volumes` in its `volumeMounts` or `volumeDevices`, as `list` says.
bool containers_use(const Object& pod, std::string_view list, std::string_view entry_name);
/// The claim of an ephemeral volume serves only the pod that it was made for.
Result<> check_made_for(const Object& claim, const Object& pod);
/// A new claim with the template's labels, annotations, finalizers and spec.
Object claim_from_template(const Json& pattern, const Key& key);
/// Gives a pod's spec a volume for each of a StatefulSet's claim templates, in place of any of that name. Its claim
/// has the template's name and the suffix.
void add_claim_volumes(Json& pod_spec, const Json& templates, std::string_view suffix);

/// The members of a volume's spec that say where its data is, such as `csi`. A valid one has exactly one.
Json sources_of_volume(Json spec);
/// Of a claim or a volume; empty if it has none.
const std::string& storage_class_of(const Object& object);
/// Whether the claim says anything of its class, if only that it wants none.
bool names_storage_class(const Object& claim);
bool is_default_class(const Object& storage_class);
/// The newest of those that are marked as the default, or none.
Object default_storage_class(const std::vector<Object>& classes);
inline bool waits_for_consumer(const Object& storage_class) {
  return storage_class.json()["volumeBindingMode"] == "WaitForFirstConsumer";
}

inline Quantity requested_size(const Object& claim) {
  return Quantity::of(claim.spec()["resources"]["requests"]["storage"]);
}
inline Quantity volume_size(const Object& volume) { return Quantity::of(volume.spec()["capacity"]["storage"]); }
inline const std::string& volume_name_of(const Object& claim) { return claim.spec()["volumeName"].str(); }
inline bool is_fully_bound(const Object& claim) {
  return !volume_name_of(claim).empty() && claim.annotations().has(kBindCompleted);
}

/// The key in the volume's `claimRef`, which is empty if it has none.
Key claim_key_of(const Object& volume);
/// True also if the volume is reserved for the claim by its name alone.
bool is_reserved_for_claim(const Object& volume, const Object& claim);
/// The volume, with a `claimRef` to exactly this claim.
Object reserved_for_claim(Object volume, const Object& claim);
/// Why the volume cannot serve the claim, in Kubernetes's words; empty if it can. Selectors are not looked at.
std::string volume_mismatch(const Object& volume, const Object& claim);
/// Whether the volume's node affinity admits a node, of which only the labels count.
bool is_reachable_from(const Object& volume, const Json& node_labels);
/// The one `kubernetes.io/hostname` that the volume's node affinity confines it to, or empty.
std::string only_hostname_of(const Object& volume);

/// As a Node's `volumesAttached` and `volumesInUse` name a CSI volume.
std::string unique_volume_name(std::string_view driver, std::string_view handle);
/// A driver without a CSIDriver object counts as one that attaches.
inline bool needs_attachment(const Object& csi_driver) { return csi_driver.spec()["attachRequired"].boolean(true); }

}  // namespace fauxlet::kube
