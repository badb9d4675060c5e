#pragma once

#include <string_view>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

/// What the spec of a pod and that of a template both get.
void default_pod_spec(Json& spec);
/// What only a pod gets besides: requests from limits, host ports and service links.
void default_spec_of_pod(Json& spec);
/// Of the sources that both a pod's volume and a PersistentVolume's spec may hold.
void default_volume_sources(Json& holder);
void default_volume_claim_spec(Json& spec);
/// Rounds each amount of the member, a list of resources, up to thousandths.
void round_resource_list(Json& owner, std::string_view key);

/// Drops the fields of pod features that are off in Kubernetes 1.34, and are not modelled for later releases.
void drop_gated_pod_fields(Json& spec);

}  // namespace fauxlet::fakes::apiserver
