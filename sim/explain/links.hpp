#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/device_requests.hpp"
#include "sim/explain/evidence.hpp"
#include "sim/explain/explanation.hpp"

namespace fauxlet::sim::explain {

/// A pod under examination.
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

  const Evidence& evidence;
  kube::Pod pod;
  std::vector<Event> events;
  /// Whether the kubelet has got past preparing its claims, for the present sandbox.
  bool prepared = false;
};

/// One claim as one container uses it.
struct Use {
  /// Its `entry` is empty for the claim that serves extended resources.
  kube::PodClaim source;
  /// None if it does not exist, or is not in the evidence.
  kube::ResourceClaim claim;
  /// Null if no container uses the claim.
  Json container;
  /// The extended resources that the container requests and that only a claim can give it.
  std::vector<std::string> resources;

  bool extended() const { return source.entry.empty(); }
  const std::string& container_name() const { return container["name"].str(); }
};

/// For a link that rests on a kind that the evidence does not cover.
LinkStatus not_collected(const kube::Resource& kind);
LinkStatus class_missing(const std::string& request, const std::string& name, const std::vector<std::string>& classes);

// Each judges one link, given that none before it is broken.
LinkStatus check_claim(const Subject& subject, const Use& use);
/// `obstacle` is what `Scheduling` finds for a pod without a node.
LinkStatus check_allocation(const Subject& subject, const kube::ResourceClaim& claim,
                            const std::optional<LinkStatus>& obstacle);
LinkStatus check_reservation(const Subject& subject, const kube::ResourceClaim& claim);
LinkStatus check_plugin(const Subject& subject, const kube::ResourceClaim& claim);
LinkStatus check_mapping(const Subject& subject, const Use& use);
LinkStatus check_runtime(const Subject& subject, const Use& use);
LinkStatus check_teardown(const Subject& subject, const kube::ResourceClaim& claim);

/// The CDI IDs that the kubelet hands the runtime for this use; none if the drivers' answers are not known.
std::optional<std::vector<std::string>> cdi_ids_of(const Subject& subject, const Use& use);

}  // namespace fauxlet::sim::explain
