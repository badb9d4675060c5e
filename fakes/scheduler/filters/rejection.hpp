#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/json.hpp"

namespace fauxlet::fakes::scheduler {

/// The kind of rule that keeps a pod off a node, which tells what changes are worth another attempt.
enum class Obstacle : std::uint8_t {
  NodeRules,
  HostPorts,
  Resources,
  Spread,
  PodAffinity,
  PodAntiAffinity,
  Devices,
  Volumes,
  /// Other pods hold a volume, or as many as the node takes.
  VolumesInUse,
  /// A rule for claims that stand for a node's CPU or memory.
  NodeClaims
};

class Obstacles {
 public:
  constexpr Obstacles() = default;
  constexpr Obstacles(std::initializer_list<Obstacle> obstacles) {
    for (const Obstacle obstacle : obstacles) bits_ |= 1U << static_cast<unsigned>(obstacle);
  }
  static constexpr Obstacles all() {
    Obstacles every;
    every.bits_ = ~0U;
    return every;
  }

  void add(Obstacles others) { bits_ |= others.bits_; }
  bool overlaps(Obstacles others) const { return (bits_ & others.bits_) != 0; }

 private:
  unsigned bits_ = 0;
};

/// Why a pod does not fit one node.
struct Rejection {
  Obstacle obstacle = Obstacle::NodeRules;
  /// In Kubernetes's words. They last as long as the pod's profile.
  std::vector<std::string_view> reasons;
  /// Whether evicting pods from the node could make a difference.
  bool eviction_helps = false;
  /// If not empty, a fault that ends the attempt on every node.
  std::string error;
  /// For a shortage that the pod's node-allocatable claims bring about: their statuses.
  Json claimed;
};

}  // namespace fauxlet::fakes::scheduler
