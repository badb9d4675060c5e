#pragma once

#include <optional>
#include <string>
#include <vector>

#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/device_requests.hpp"
#include "sim/explain/explanation.hpp"
#include "sim/explain/subject.hpp"

namespace fauxlet::sim::explain {

class PluginPods;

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
  /// Whether `claim` is made up from the template, for a generated claim that is not in the evidence.
  bool from_template = false;

  bool extended() const { return source.entry.empty(); }
  const std::string& container_name() const { return container["name"].str(); }
};

/// For a link that rests on a kind that the evidence does not cover.
LinkStatus not_collected(const Evidence& evidence, const kube::Resource& kind);
LinkStatus class_missing(const std::string& request, const std::string& name, const std::vector<std::string>& classes);
/// The fix for a claim or a template that does not exist.
std::string create_missing_object(const std::string& ns);
// These rest on `subject.unprepared`.
LinkStatus driver_not_registered(const Subject& subject, const std::string& driver);
LinkStatus prepare_failed(const Subject& subject, const std::vector<std::string>& drivers);
/// None unless the kubelet has logged that it cannot unprepare the pod's claims.
std::optional<LinkStatus> logged_blockage(const Subject& subject);

// Each judges one link, given that none before it is broken.
LinkStatus check_claim(const Subject& subject, const Use& use);
/// `obstacle` is what `Scheduling` finds for a pod without a node.
LinkStatus check_allocation(const Subject& subject, const kube::ResourceClaim& claim,
                            const std::optional<LinkStatus>& obstacle);
LinkStatus check_reservation(const Subject& subject, const kube::ResourceClaim& claim);
LinkStatus check_plugin(const Subject& subject, const kube::ResourceClaim& claim);
LinkStatus check_mapping(const Subject& subject, const Use& use);
LinkStatus check_runtime(const Subject& subject, const Use& use, const PluginPods& plugins);
LinkStatus check_teardown(const Subject& subject, const kube::ResourceClaim& claim);
/// The runtime link of a container for which no cause was found; none if it has been created and not refused since.
std::optional<LinkStatus> check_uncreated(const Subject& subject, const std::string& container);

/// The CDI IDs that the kubelet hands the runtime for this use; none if the drivers' answers are not known.
std::optional<std::vector<std::string>> cdi_ids_of(const Subject& subject, const Use& use);

}  // namespace fauxlet::sim::explain
