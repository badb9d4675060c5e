#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/chaos/injection.hpp"

namespace fauxlet::sim {

/// What one run under faults plays.
struct Plan {
  /// In the order of their places.
  std::vector<Injection> faults;
  /// How many of the scenario's steps it plays. A later step may remove what a fault has spoilt, so some runs end
  /// early.
  std::size_t steps = 0;
};

/// Draws a few faults, each of which is one that Kubernetes recovers from. There are none if the run gave no room.
Plan plan_faults(const Scenario& scenario, const Survey& survey, Random& random);

}  // namespace fauxlet::sim
