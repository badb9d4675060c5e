#pragma once

#include <optional>

#include "fauxlet/core/json.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// What a request takes of each of a device's capacities: the amount asked for, rounded up by the request policy;
/// else the policy's default; else all of it. None if even an idle device could not give that.
///
/// `capacity` is the device's, and `requests` the request's `capacity.requests`.
std::optional<kube::ResourceList> capacity_to_consume(const Json& capacity, const Json& requests);

}  // namespace fauxlet::fakes::scheduler
