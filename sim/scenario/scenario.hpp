#pragma once

#include <string>
#include <vector>

#include "sim/run/scenario.hpp"

namespace fauxlet::sim {

/// Throws InputError unless the document has a scenario's header, and only keys that a scenario may have.
void check_top_level(const Field& document);

/// Throws InputError. The systems must outlive the scenario.
Scenario read_scenario(const Field& written, const std::vector<System>& systems);
/// Overrides the scenario's `clock` with "virtual" or "wall". An empty name changes nothing.
void set_clock(Scenario& scenario, const std::string& name);

}  // namespace fauxlet::sim
