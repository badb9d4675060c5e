#pragma once

#include <vector>

#include "sim/views/expectation.hpp"
#include "sim/world/cluster_spec.hpp"

namespace fauxlet::sim {

/// Throws InputError if an expectation denies a name that nothing can have, since it could not fail then. `given` is
/// all that the scenario's other steps put into the cluster, where further nodes and drivers may be named.
void check_denied_names(const Expectation& expectation, const ClusterSpec& cluster, const Kinds& kinds,
                        const std::vector<Json>& given);

}  // namespace fauxlet::sim
