#pragma once

#include <cstdint>
#include <string>

#include "sim/chaos/plan.hpp"

namespace fauxlet::sim {

/// The plain scenario that plays `scenario` with these faults. Its expectations become waits, since faults may
/// change counts and times; its other steps try until they succeed; at its end the faults stop.
Json with_faults(const Scenario& scenario, const Plan& plan, std::uint64_t seed);

/// A scenario as a file, and one of its steps as one line.
std::string scenario_text(const Json& document);
std::string step_text(const Json& step);

}  // namespace fauxlet::sim
