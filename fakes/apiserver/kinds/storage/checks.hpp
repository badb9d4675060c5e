#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// The spec of a PersistentVolumeClaim, or of a template for one.
void check_volume_claim_spec(const Part& spec, const Json& old = {});
void check_access_modes(const Part& modes);
void check_positive_size(const Part& size);
void check_csi_driver_name(const Part& name);
void check_token_lifetime(const Part& seconds);

enum class VolumeHolder : bool { Pod, PersistentVolume };
/// The member `type`, such as "hostPath", of a pod's volume or of a PersistentVolume's spec.
void check_volume_source(const Part& volume, std::string_view type, VolumeHolder holder);
/// The same, for the products of storage vendors.
void check_vendor_source(const Part& volume, std::string_view type, VolumeHolder holder);
void forbid_further_source(const Part& volume, std::string_view type);
/// An iSCSI source with an initiator makes an interface of the volume's name. `place` is blamed if that is too long.
void check_iscsi_name_length(const Part& place, std::string_view volume_name, const Json& iscsi);

}  // namespace fauxlet::fakes::apiserver
