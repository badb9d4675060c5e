#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/pod.hpp"
#include "sim/explain/complaint.hpp"
#include "sim/explain/evidence.hpp"

namespace fauxlet::sim::explain {

/// A pod under examination. The complaints that it gives are those that still hold.
struct Subject {
  Subject(const Evidence& known, kube::Pod examined);

  bool bound() const { return !pod.node_name().empty(); }
  /// True once its claims may rightly be released or deleted.
  bool leaving() const;
  /// Those of its claims that are in the evidence.
  std::vector<kube::ResourceClaim> claims() const;
  /// Its latest Event with this reason, or null.
  const Event* latest(std::string_view reason) const;
  /// Why the scheduler last refused it; empty if it has not, or has bound it since.
  std::string scheduler_message() const;
  /// Why its kubelet has refused it for good.
  Complaint rejection() const;
  /// Why the runtime last failed to create or start the container. A paste may leave the name empty.
  Complaint refusal_of(const std::string& container) const;
  /// What the logs of its node say of this stage, the latest first.
  std::vector<Complaint> logged(Complaint::Stage stage) const;

  const Evidence& evidence;
  kube::Pod pod;
  std::vector<Event> events;
  /// The statuses of its init containers, then those of its containers.
  std::vector<Json> statuses;
  /// Whether the kubelet has got past preparing its claims, for the present sandbox.
  bool prepared = false;
  /// Why it has not.
  Complaint unprepared;
};

}  // namespace fauxlet::sim::explain
