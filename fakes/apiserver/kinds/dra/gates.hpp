#pragma once

#include "fakes/platform/features.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

// The API server silently drops the fields of a feature whose gate is off.

void drop_gated_claim_spec(Json& spec, const Features& features);
void drop_gated_claim_status(Json& status, const Features& features);
void drop_gated_slice_spec(Json& spec, const Features& features);

}  // namespace fauxlet::fakes::apiserver
