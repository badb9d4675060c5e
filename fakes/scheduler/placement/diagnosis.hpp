#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>

#include "fakes/scheduler/cluster/node_state.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/filters/rejection.hpp"
#include "fauxlet/kube/claim.hpp"

namespace fauxlet::fakes::scheduler {

/// Why a pod got no node.
struct Refusal {
  /// For the pod's condition and its event.
  std::string message;
  /// True for a fault, which is retried with back-off; false if the pod waits for one of `obstacles` to change.
  bool is_error = false;
  Obstacles obstacles;
  /// The one node that could ever take the pod, or empty.
  std::string only_node;
  /// A claim whose allocation is to be taken back, or none.
  kube::ResourceClaim deallocate;
  /// Whether pods of lower priority may be what is in the way.
  bool might_preempt = false;
};

/// Adds up why the nodes refuse a pod, as "0/3 nodes are available: 1 Insufficient cpu, 2 ...".
class Diagnosis {
 public:
  Diagnosis(const PodProfile& pod, std::size_t nodes) : pod_(pod), nodes_(nodes) {}

  /// For a pod that no node was asked about.
  static Refusal ruled_out(const PodProfile& pod, std::size_t nodes, std::string_view reason);

  void add(const NodeState& node, const Rejection& rejection);
  /// Nodes that were not added count as excluded by name.
  Refusal conclude(bool wants_devices, const kube::ResourceClaim& deallocate) const;

 private:
  using Histogram = std::map<std::string_view, std::size_t>;

  std::string headline(std::string_view reasons) const;
  std::string preemption_verdict() const;

  const PodProfile& pod_;
  std::size_t nodes_;
  std::size_t rejected_ = 0;
  std::size_t without_victims_ = 0;
  std::size_t with_victims_ = 0;
  Histogram reasons_;
  Obstacles obstacles_;
};

}  // namespace fauxlet::fakes::scheduler
