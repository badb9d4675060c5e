#pragma once

#include "sim/explain/explanation.hpp"
#include "sim/explain/subject.hpp"

namespace fauxlet::sim::explain {

/// Adds the causes that the scheduler, the kubelet or the runtime state themselves, where the objects were too few to
/// judge that link. A link that the objects do show keeps their verdict, since an Event may be out of date.
void add_reported_causes(const Subject& subject, Explanation& explanation);

}  // namespace fauxlet::sim::explain
