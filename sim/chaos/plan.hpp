#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "sim/chaos/survey.hpp"
#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {

/// A `fault` or `crash` step that chaos adds to a scenario.
struct Injection {
  /// The index of the step that it comes before; the number of steps for "after the last".
  std::size_t before = 0;
  Json step;
};

/// In the order of their places.
using Plan = std::vector<Injection>;

/// A few faults, each of which ends by itself and is one that Kubernetes recovers from.
Plan plan_faults(const Scenario& scenario, const Survey& survey, std::uint64_t seed);

}  // namespace fauxlet::sim
