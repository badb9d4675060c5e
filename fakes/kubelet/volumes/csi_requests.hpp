#pragma once

#include <string>

#include "fakes/kubelet/volumes/pod_volume.hpp"
#include "fauxlet/plugin/csi.hpp"

// What a kubelet asks of a CSI plugin. `driver` is the CSIDriver, or none.

namespace fauxlet::fakes::kubelet {

std::string csi_handle_of(const PodVolume& wanted);
/// Fails if the driver does not take this kind of volume, be it inline or persistent.
Result<> check_lifecycle_mode(const PodVolume& wanted, const kube::Object& driver);

/// What the requests to stage and to publish share. Its staging path is set if the plugin stages such a volume.
plugin::CsiStageRequest describe_volume(const PodVolume& wanted, const plugin::CsiNodeCapabilities& capabilities,
                                        const kube::Object& attachment);
/// Adds the secret.
Task<Result<plugin::CsiStageRequest>> stage_request(Context& context, PodVolume wanted, plugin::CsiStageRequest common);
/// Adds the secret, the target, and what the driver wants to know of the pod.
Task<Result<plugin::CsiPublishRequest>> publish_request(Context& context, PodVolume wanted, kube::Object driver,
                                                        plugin::CsiStageRequest common);

}  // namespace fauxlet::fakes::kubelet
