#pragma once

#include "fakes/host/node_spec.hpp"
#include "sim/input/field.hpp"

namespace fauxlet::sim {

/// Reads a `runtime` key. What it leaves out stays as in `settings`.
fakes::host::RuntimeSettings read_runtime(const Field& field, fakes::host::RuntimeSettings settings);

}  // namespace fauxlet::sim
