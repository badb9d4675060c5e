#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/explain/explanation.hpp"
#include "sim/explain/offers.hpp"

namespace fauxlet::sim::explain {

/// The allocated claims that name each device.
using Holders = std::map<kube::DeviceId, std::vector<kube::ResourceClaim>>;

/// The first selector that fails to evaluate on a device, if any does.
std::optional<LinkStatus> selector_error(const Comparison& comparison);

/// Why no node could meet the demand even if all of its devices were free.
LinkStatus too_few_devices(const Comparison& comparison);

/// The same, given that some node has enough devices for each request alone.
LinkStatus no_combination(const Comparison& comparison);

/// Who holds the devices with which these nodes would meet the demand.
LinkStatus devices_in_use(const Comparison& comparison, const Holders& holders);

}  // namespace fauxlet::sim::explain
