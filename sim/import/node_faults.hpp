#pragma once

#include <string>
#include <vector>

#include "sim/import/excerpt.hpp"

// What brings about the causes that lie on a node: in its runtime, its CDI specs or its plugins.
namespace fauxlet::sim::importing {

/// The scenario's `cluster.runtime`, or null.
Json runtime_of(const Excerpt& excerpt);
/// Adds to a scripted driver's entry what makes it part of the cause.
void add_driver_faults(const Excerpt& excerpt, Json& driver);
/// How many devices the scripted plugin for this resource has on the node of a bound pod.
std::int64_t plugin_devices(const Excerpt& excerpt, const std::string& resource);

// The steps before the pod is created, and after.
std::vector<Json> node_steps_before(const Excerpt& excerpt);
std::vector<Json> node_steps_after(const Excerpt& excerpt);

}  // namespace fauxlet::sim::importing
