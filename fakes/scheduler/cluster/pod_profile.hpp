#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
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

inline constexpr std::string_view kNodeAllocatableStatuses = "nodeAllocatableResourceClaimStatuses";

/// What one entry of those takes of its node, in the form of either release.
kube::ResourceList claimed_amounts(const Json& status);

/// What scheduling needs to know of a pod, read once.
struct PodProfile {
  /// A bound pod's claims count as its status says.
  explicit PodProfile(const kube::Pod& described);
  PodProfile(kube::Pod described, Json node_allocatable_claims);

  /// True if a later version of the pod takes the same room and looks the same to its neighbours.
  bool still_describes(const kube::Pod& later) const;
  /// A copy of the text that lasts as long as the profile.
  std::string_view keep(std::string text) const { return *texts.insert(std::move(text)).first; }

  kube::Pod pod;
  /// Its `nodeAllocatableResourceClaimStatuses`, which count among its requests.
  Json claimed;
  std::int64_t priority = 0;
  /// Its requests, without those of zero.
  std::vector<ResourceNeed> needs;
  Load load;
  /// As `load`, but a container that requests nothing counts as a small one.
  Load presumed_load;
  std::vector<kube::HostPort> host_ports;
  std::vector<AffinityTerm> terms;
  /// The names of its PersistentVolumeClaims.
  std::vector<std::string> volume_claims;
  mutable std::set<std::string> texts;
};

}  // namespace fauxlet::fakes::scheduler
