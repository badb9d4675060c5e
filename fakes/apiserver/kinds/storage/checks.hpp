#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"

namespace fauxlet::fakes::apiserver {

/// The spec of a PersistentVolumeClaim, or of a template for one.
void check_volume_claim_spec(const Part& spec);
void check_access_modes(const Part& modes);
void check_positive_size(const Part& size);
void check_csi_driver_name(const Part& name);
void check_token_lifetime(const Part& seconds);
/// A source that both a pod's volume and a PersistentVolume may have. `type` is its key, such as "hostPath".
void check_volume_source(const Part& source, std::string_view type);

}  // namespace fauxlet::fakes::apiserver
