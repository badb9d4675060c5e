#pragma once

#include <map>
#include <memory>
#include <string>

#include "fakes/scheduler/cluster/cluster.hpp"
#include "fakes/scheduler/cluster/pod_profile.hpp"
#include "fakes/scheduler/placement/preemption.hpp"

namespace fauxlet::fakes::scheduler {

/// The pods that have been promised a node by preemption. Each counts as placed there, so that no pod of the
/// same or a lower priority takes the room that is made for it.
class Nominations {
 public:
  explicit Nominations(Cluster& cluster) : cluster_(cluster) {}

  void add(std::shared_ptr<const PodProfile> pod, Nomination nomination);
  /// Leaves the pod placed. False if it had no nomination.
  bool forget(const std::string& pod_uid) { return promises_.erase(pod_uid) > 0; }

  /// Empty if the pod has no nomination.
  std::string node_of(const std::string& pod_uid) const;
  /// True while a pod that was preempted is still on the pod's nominated node.
  bool awaits_victims(const PodProfile& pod) const;

  /// Takes the nominees that must give way to this pod, and the pod itself, out of the cluster, until `step_back`.
  void step_aside_for(const PodProfile& pod);
  void step_back();

 private:
  struct Promised {
    std::shared_ptr<const PodProfile> pod;
    Nomination nomination;
  };

  Cluster& cluster_;
  std::map<std::string, Promised> promises_;
  /// No promise has a lower priority than this.
  std::int64_t lowest_priority_ = 0;
  std::vector<Promised> aside_;
};

}  // namespace fauxlet::fakes::scheduler
