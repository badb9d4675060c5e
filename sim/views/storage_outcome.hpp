#pragma once

#include <optional>
#include <string>

#include "fauxlet/kube/object.hpp"

// What counts of a storage object at the end of a run. Which volume a claim has got, and on which node, is chance.

namespace fauxlet::sim {

class Cluster;

/// These follow from the volumes and the plugins, and a crashed kubelet leaves its CSINode as it was.
bool is_storage_history(const kube::Resource& resource);
/// Both give none for an object that needs no such care.
std::optional<std::string> storage_subject(const kube::Object& object);
std::optional<Json> storage_state(const kube::Object& object);
/// A kubelet labels its Node with a CSI driver's topology and never takes that back. Once the driver has gone, such a
/// label only tells whether it had the time to register.
bool is_abandoned_topology_label(Cluster& cluster, const kube::Object& node, const std::string& key);

}  // namespace fauxlet::sim
