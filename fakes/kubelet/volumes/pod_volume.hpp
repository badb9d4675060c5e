#pragma once

#include <string>
#include <string_view>

#include "fakes/kubelet/context.hpp"

namespace fauxlet::fakes::kubelet {

/// An entry of a pod's `spec.volumes` that is the volume manager's, and what stands behind it.
struct PodVolume {
  kube::Pod pod;
  Json entry;
  /// The PersistentVolume; none for an inline CSI volume.
  kube::Object volume;

  /// As Events and paths have it.
  const std::string& name() const { return volume ? volume.name() : entry["name"].str(); }
  /// Null for a volume of another type.
  const Json& csi() const { return volume ? volume.spec()["csi"] : entry["csi"]; }
  bool block() const { return volume.spec()["volumeMode"] == "Block"; }
  bool read_only() const { return entry["persistentVolumeClaim"]["readOnly"].boolean() || csi()["readOnly"].boolean(); }
  /// Its directory within the pod's. `plugin` is such as "csi".
  std::string directory(std::string_view plugin) const;
};

/// Reads the claim and its volume from the API server. Fails in Kubernetes's words if the pod cannot use them.
Task<Result<PodVolume>> resolve_volume(kube::Client& api, kube::Pod pod, Json entry);

/// Why a volume is not mounted.
struct MountFailure {
  /// Such as "MountVolume.SetUp". Empty while the volume is yet to be attached, which gives no Event.
  std::string operation;
  std::string message;
};

/// The path on the node at which a volume has been mounted.
using MountResult = Result<std::string, MountFailure>;

/// Mounts a PersistentVolume that is not a CSI volume.
MountResult mount_without_driver(Context& context, const PodVolume& wanted);
/// Undoes that for all of a pod's volumes.
void unmount_without_driver(Context& context, const std::string& pod_uid);

}  // namespace fauxlet::fakes::kubelet
