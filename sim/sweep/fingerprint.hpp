#pragma once

#include <string>
#include <vector>

#include "sim/sweep/sweep.hpp"

namespace fauxlet::sim {

/// Stands for all that decides which runs a sweep has and what they do. Shards may lie in different folders.
std::string fingerprint_of(const std::vector<Scenario>& scenarios, const SweepOptions& options);

}  // namespace fauxlet::sim
