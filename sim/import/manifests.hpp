#pragma once

#include <initializer_list>
#include <string_view>

#include "sim/import/excerpt.hpp"

namespace fauxlet::sim::importing {

// Manifests are made of what is known to matter, so that no annotation, command, volume or value of a variable can
// carry a secret out of a dump. Fields that the modelled Kubernetes lacks are left out.

/// Those of the map's members that are not empty.
Json only(const Json& map, std::initializer_list<std::string_view> keys);

/// `{name}`, with the namespace unless that is the default.
Json identity_of(const kube::Object& object);

/// For a claim, a template, a class, a slice or a taint rule.
Json manifest_of(const kube::Object& object, int minor_version);
Json allocation_of(const kube::ResourceClaim& claim, int minor_version);
Json pod_manifest(const Excerpt& excerpt);
/// A pod that only takes up room on its node.
Json neighbour_manifest(const kube::Pod& pod);

}  // namespace fauxlet::sim::importing
