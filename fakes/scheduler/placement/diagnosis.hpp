#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/filters/rejection.hpp"

namespace fauxlet::fakes::scheduler {

/// Adds up why nodes refuse a pod.
class Diagnosis {
 public:
  void add(const NodeState& node, const Rejection& rejection);

  /// "0/3 nodes are available: 1 Insufficient cpu, 2 ...". The nodes that were not added count under `others`.
  std::string summary(std::size_t nodes, std::string_view others) const;
  Obstacles obstacles() const { return obstacles_; }
  /// The nodes on which evicting pods could make a difference.
  const std::vector<const NodeState*>& crowded() const { return crowded_; }

 private:
  std::size_t rejected_ = 0;
  std::map<std::string_view, std::size_t> reasons_;
  Obstacles obstacles_;
  std::vector<const NodeState*> crowded_;
};

/// "0/3 nodes are available: REASONS."
std::string none_available(std::size_t nodes, std::string_view reasons);

}  // namespace fauxlet::fakes::scheduler
