#pragma once

#include <optional>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

inline constexpr Duration kBindingTimeout = 10min;

/// True if a device of this allocation must report conditions before a pod is bound.
bool has_binding_conditions(const Json& allocation);

/// Whether all of the claim's binding conditions are true. Fails if a failure condition is, or time has run out.
Result<bool> ready_for_binding(const kube::ResourceClaim& claim, Time now);

/// When the claim's devices run out of time; none if its allocation has no timestamp.
std::optional<Time> binding_deadline(const kube::ResourceClaim& claim);

}  // namespace fauxlet::fakes::scheduler
