#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/quantity.hpp"

namespace fauxlet::kube {

using ResourceList = std::map<std::string, Quantity, std::less<>>;

/// From a map such as `resources.requests` or a node's `allocatable`.
ResourceList to_resource_list(const Json& amounts);

struct HostPort {
  std::string ip;
  std::string protocol;
  std::int64_t port = 0;

  /// One protocol and port, on one address or with either on all.
  bool conflicts_with(const HostPort& other) const;
};

/// An entry of a pod's `spec.resourceClaims`, and the claim that it stands for.
struct PodClaim {
  enum class State : std::uint8_t {
    Named,
    /// From a template, and the pod's status does not name the claim yet.
    NotGenerated,
    /// The pod's status says that no claim was needed.
    NotNeeded,
  };

  std::string entry;
  State state = State::Named;
  std::string claim_name;
  /// If not empty, the claim must be controlled by the pod.
  std::string template_name;
};

class Pod : public Object {
 public:
  Pod() = default;
  Pod(Object object) : Object(std::move(object)) {}

  const std::string& node_name() const { return spec()["nodeName"].str(); }
  const std::string& phase() const { return status()["phase"].str(); }
  const std::string& restart_policy() const { return spec()["restartPolicy"].str(); }
  bool host_network() const { return spec()["hostNetwork"].boolean(); }
  const Json& tolerations() const { return spec()["tolerations"]; }

  /// Succeeded or Failed.
  bool finished() const;
  /// Neither finished nor being deleted.
  bool active() const { return !finished() && !deleting(); }
  bool ready() const { return condition_is_true("Ready"); }

  std::span<const Json> containers() const { return spec()["containers"].items(); }
  std::span<const Json> init_containers() const { return spec()["initContainers"].items(); }
  /// Init containers first.
  std::vector<Json> all_containers() const;
  /// Of a container or an init container; null if there is none yet.
  const Json& container_status(std::string_view container) const;

  /// What the pod needs of a node: its containers and sidecars together, or its most demanding init step,
  /// unless the pod sets an amount itself; plus its overhead.
  ResourceList requests() const;
  /// Of its containers and sidecars.
  std::vector<HostPort> host_ports() const;

  std::vector<PodClaim> claims() const;
  /// `status.extendedResourceClaimStatus`: `{resourceClaimName, requestMappings}`, or null.
  const Json& extended_resource_claim() const { return status()["extendedResourceClaimStatus"]; }
  /// Every claim that the pod names so far, the one for extended resources included, once each.
  std::vector<std::string> claim_names() const;
};

/// An init container that keeps running beside the others.
bool is_sidecar(const Json& init_container);

}  // namespace fauxlet::kube
