#pragma once

#include "fauxlet/core/json.hpp"

namespace fauxlet::sim {

/// The scenario format as a JSON Schema, for editors. It takes whatever the loader takes; the loader also checks
/// manifests, names and patterns.
Json scenario_json_schema();

}  // namespace fauxlet::sim
