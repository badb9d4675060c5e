#pragma once

#include <string_view>

#include "fakes/platform/features.hpp"
#include "fauxlet/core/json.hpp"
#include "fauxlet/core/time.hpp"

namespace fauxlet::fakes::apiserver {

/// "Guaranteed", "Burstable" or "BestEffort".
std::string_view qos_class(const Json& spec);
/// Gives a new pod its first status, and narrows its selectors by its own labels where it asks for that.
void prepare_new_pod(Json& pod, Time now);
/// Keeps what a writer of the status left out or may not change, and drops what a gate bars.
void prepare_pod_status(Json& status, const Json& old_status, const Features& features);

}  // namespace fauxlet::fakes::apiserver
