#pragma once

#include <vector>

#include "sim/explain/explanation.hpp"
#include "sim/explain/subject.hpp"

namespace fauxlet::sim::explain {

/// Adds a chain for each persistent or CSI volume that keeps the pod from starting.
void add_volume_chains(const Subject& subject, std::vector<Chain>& chains);

}  // namespace fauxlet::sim::explain
