#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/filters/filters.hpp"
#include "sim/explain/supply.hpp"

namespace fauxlet::sim::explain {

/// What keeps pods without a node from getting one, by the scheduler's own allocator and filters. Pods that it
/// cannot tell apart are judged only once.
class Scheduling {
 public:
  /// The evidence must outlive it.
  explicit Scheduling(const Evidence& evidence);

  /// For each of the pod's claims, in order, what stands in its way, if anything.
  const std::vector<std::optional<LinkStatus>>& obstacles(const kube::Pod& pod,
                                                          const std::vector<kube::ResourceClaim>& claims);
  /// The same for an extended resource that a device plugin is to serve.
  std::optional<LinkStatus> obstacle_to_resource(const kube::Pod& pod, const std::string& resource);

 private:
  using Claims = std::vector<kube::ResourceClaim>;

  /// The nodes that a pod selects, and those of them that only devices could keep it off.
  struct Reach {
    NodePlaces chosen;
    NodePlaces admitted;
  };

  fakes::scheduler::PodProfile profile_of(const kube::Pod& pod) const;
  const Reach& reach_of(const fakes::scheduler::Applicant& applicant, fakes::scheduler::Filters& filters);
  LinkStatus none_offers(const std::string& resource, const kube::Quantity& amount) const;
  std::optional<LinkStatus> held_by_pods(const NodePlaces& places, fakes::scheduler::Filters& filters,
                                         const std::string& resource) const;
  std::vector<std::optional<LinkStatus>> find_obstacles(const fakes::scheduler::PodProfile& pod, const Claims& claims);
  std::optional<LinkStatus> obstacle_to(const fakes::scheduler::Applicant& applicant, const Claims& wanted);
  /// None if only devices could keep the pod off the node.
  std::optional<fakes::scheduler::Rejection> refusal(fakes::scheduler::Filters& filters, const kube::Node& node) const;
  LinkStatus refused_everywhere(const fakes::scheduler::Applicant& applicant, fakes::scheduler::Filters& filters,
                                const NodePlaces& places) const;

  const Evidence& evidence_;
  fakes::scheduler::Cluster cluster_;
  Supply supply_;
  NodeLabels labels_;
  /// Whether some pod with a node keeps others away by their labels.
  bool labels_repel_ = false;
  std::map<std::string, std::vector<std::optional<LinkStatus>>> by_shape_;
  std::map<std::string, Reach> reaches_;
  /// By resource and amount, the nodes that advertise as much, or why none does.
  std::map<std::pair<std::string, std::string>, std::pair<NodePlaces, LinkStatus>> offering_;
};

}  // namespace fauxlet::sim::explain
