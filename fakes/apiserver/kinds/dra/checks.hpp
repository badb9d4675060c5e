#pragma once

#include "fakes/apiserver/kinds/checks/part.hpp"
#include "fakes/platform/features.hpp"

namespace fauxlet::fakes::apiserver {

/// `{devices: {requests, constraints, config}}`.
void check_claim_spec(const Part& spec, const Features& features);
void check_claim_status(const Part& claim, const Json& old_claim);
void check_slice_spec(const Part& spec, const Json& old_spec, const Features& features);

// Parts of a slice. Kubernetes 1.34 wants counters in the slice of the devices that draw on them; later releases want
// them in slices of their own.

void check_consumed_counters(const Part& device, const Json& slice_spec, const Features& features);
void check_shared_counters(const Part& spec, const Features& features);
/// What a device stands for among its node's own resources.
void check_node_allocatable(const Part& device);

// What several kinds have in common.

void check_driver_name(const Part& name);
void check_pool_name(const Part& name);
/// Of an attribute or a capacity: an identifier, after a domain and a slash or alone.
void check_device_field_name(const Part& place, std::string_view name);
void check_device_selectors(const Part& selectors, const Features& features);
/// An entry of a class's, a claim's or an allocation's `config`.
void check_opaque_config(const Part& config);
/// A JSON object of at most 10 KiB.
void check_raw_object(const Part& raw);
/// "request" or "request/subrequest", among a claim's `requests`.
void check_request_reference(const Part& reference, const Json& requests);
void check_request_references(const Part& references, const Json& requests);
void check_device_taint(const Part& taint, const Features& features);
/// Of a taint or a toleration. An absent one passes.
void check_device_taint_effect(const Part& effect, const Features& features);
/// Of a device or an allocation's result.
void check_binding_conditions(const Part& holder);
void check_request_policy(const Part& policy, const Json& capacity);

}  // namespace fauxlet::fakes::apiserver
