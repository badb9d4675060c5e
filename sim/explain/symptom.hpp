#pragma once

#include <optional>

#include "sim/explain/explanation.hpp"
#include "sim/explain/subject.hpp"

namespace fauxlet::sim::explain {

/// None for a pod that runs or has succeeded, and for a manifest that has no status. It rests on the pod and its
/// Events alone, so that no other evidence can clear it.
std::optional<Symptom> symptom_of(const Subject& subject);

}  // namespace fauxlet::sim::explain
