#pragma once

#include "fakes/platform/platform.hpp"
#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::apiserver {

// The API server drops the fields of a feature whose gate is off, and tells the client nothing.

/// Each is a sentence that names a field and its gate.
using DroppedFields = std::vector<std::string>;

DroppedFields drop_gated_claim_spec(Json& spec, const Features& features);
DroppedFields drop_gated_claim_status(Json& status, const Features& features);
DroppedFields drop_gated_slice_spec(Json& spec, const Features& features);

/// Records a note for each.
void note_dropped(const DroppedFields& fields, Platform& platform);

}  // namespace fauxlet::fakes::apiserver
