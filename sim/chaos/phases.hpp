#pragma once

#include <cstddef>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace fauxlet::sim {

/// Steps that act, and the steps after them that wait for the effects. A fault is set at the start of a phase and
/// counts its occasions from there, since which step a request falls into within a phase depends on timing.
struct Phase {
  /// The indexes of its first step, and of the step after its last.
  std::size_t first = 0;
  std::size_t end = 0;
};

bool only_waits(const Step& step);
/// The steps that the scenario includes are its set-up, and belong to no phase.
std::vector<Phase> phases_of(const Scenario& scenario);

}  // namespace fauxlet::sim
