#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "fakes/scheduler/cluster/pod_matcher.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::fakes::scheduler {

/// A term of a pod's affinity or anti-affinity to other pods.
struct AffinityTerm {
  enum class Kind : std::uint8_t { Required, Forbidden, Preferred };

  Kind kind = Kind::Required;
  PodMatcher pods;
  std::string topology_key;
  /// What it adds to a node's score per pod; negative for a preference to stay away.
  std::int64_t weight = 0;
};

struct ResourceNeed {
  std::string name;
  kube::Quantity amount;
  /// "Insufficient cpu".
  std::string shortage;
};

/// CPU and memory, in units that cannot overflow a sum.
struct Load {
  double cpu = 0;
  double memory = 0;

  static Load of(const kube::ResourceList& amounts);
  Load operator+(const Load& other) const { return {cpu + other.cpu, memory + other.memory}; }
  Load operator-(const Load& other) const { return {cpu - other.cpu, memory - other.memory}; }
};

/// What scheduling needs to know of a pod, read once.
struct PodProfile {
  explicit PodProfile(kube::Pod described);

  /// True if a later version of the pod takes the same room and looks the same to its neighbours.
  bool still_describes(const kube::Pod& later) const;

  kube::Pod pod;
  std::int64_t priority = 0;
  /// Its requests, without those of zero.
  std::vector<ResourceNeed> needs;
  Load load;
  /// As `load`, but a container that requests nothing counts as a small one.
  Load presumed_load;
  std::vector<kube::HostPort> host_ports;
  std::vector<AffinityTerm> terms;
};

}  // namespace fauxlet::fakes::scheduler
