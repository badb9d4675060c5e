#pragma once

#include <string>

#include "fauxlet/kube/pod.hpp"
#include "sim/explain/evidence.hpp"

namespace fauxlet::sim::importing {

/// The text of a scenario that brings a cluster to this pod's situation and expects what was seen. Throws InputError
/// if the evidence lacks objects that it would need.
std::string scenario_for(const explain::Evidence& evidence, const kube::Pod& pod);

}  // namespace fauxlet::sim::importing
