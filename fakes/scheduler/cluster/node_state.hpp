#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fauxlet/kube/node.hpp"
#include "fauxlet/kube/pod.hpp"

namespace fauxlet::fakes::scheduler {

/// A node and the sum of the pods that are bound to it or on their way.
struct NodeState {
  void set_node(kube::Node described, int minor_version);
  void add(const PodProfile& pod);
  void remove(const PodProfile& pod);

  /// The value of this label, or null.
  const Json& domain(const std::string& topology_key) const { return labels[topology_key]; }

  /// None while pods name a node that does not exist.
  kube::Node node;
  Json labels;
  bool cordoned = false;
  bool tainted = false;
  std::int64_t max_pods = 0;
  kube::ResourceList allocatable;
  Load capacity;

  std::vector<const PodProfile*> pods;
  kube::ResourceList requested;
  Load load;
  Load presumed_load;
  /// This rises with every change of the node or its pods.
  std::uint64_t version = 0;
};

}  // namespace fauxlet::fakes::scheduler
