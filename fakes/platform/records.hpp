#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "fakes/platform/component_id.hpp"
#include "fauxlet/kube/claim.hpp"
#include "fauxlet/kube/object.hpp"
#include "fauxlet/kube/pod.hpp"
#include "fauxlet/kube/resource.hpp"

namespace fauxlet::fakes {

/// The API server stored a change. `before` is none for a creation and `after` for a removal.
struct ObjectWritten {
  kube::Resource resource;
  kube::Object before;
  kube::Object after;
};

/// A kubelet's call reached a plugin.
struct CallStarted {
  /// From `Platform::next_id`.
  std::uint64_t id = 0;
  std::string node;
  /// The driver, or a device plugin's resource.
  std::string driver;
  std::string method;
  std::vector<std::string> claims;
  /// What else was asked, as a map of the `call` view's fields; null if there is nothing else.
  Json request;
};

struct CallFinished {
  std::uint64_t id = 0;
  /// Empty unless the call failed, or its reply refused or left out a claim.
  std::string error;
};

/// A kubelet takes a claim on for a pod, whether or not it has to call a driver. `claim` is as it read it.
struct ClaimAccepted {
  std::string node;
  kube::Pod pod;
  kube::ResourceClaim claim;
};

struct PreparedDevice {
  std::string pool;
  std::string device;
  std::vector<std::string> requests;
  std::vector<std::string> cdi_ids;
};

/// A kubelet learnt that a driver has prepared a claim.
struct ClaimPrepared {
  std::string node;
  std::string driver;
  kube::Key claim;
  std::string claim_uid;
  std::vector<PreparedDevice> devices;
};

struct ClaimUnprepared {
  std::string node;
  std::string driver;
  kube::Key claim;
  std::string claim_uid;
};

/// A kubelet accepted a plugin, or lost it.
struct PluginRegistration {
  std::string node;
  std::string driver;
  bool registered = false;
  /// Where a CSI driver listens.
  std::string socket{};
};

/// A kubelet found a plugin's socket, and could not register the plugin.
struct PluginRefused {
  std::string node;
  std::string socket;
  std::string error;
};

/// One creation of a container.
struct ContainerRef {
  std::string id;
  std::string node;
  kube::Key pod;
  std::string pod_uid;
  std::string name;

  ComponentId component() const { return ComponentId::of_container(pod, name); }
};

/// Makes the variables that tell a container of Services. There are seven for each Service of its namespace, so they
/// are made only for whoever reads them.
using ServiceLinks = std::function<std::map<std::string, std::string>()>;

/// The runtime made a container. Everything is as it stands after CDI's and NRI's edits.
struct ContainerCreated {
  ContainerRef container;
  std::vector<std::string> cdi_devices;
  std::map<std::string, std::string> env;
  /// Path in the container to path on the node.
  std::map<std::string, std::string> mounts;
  std::vector<std::string> device_nodes;
  /// Such as "0-3,8"; empty if nothing restricts it.
  std::string cpuset;
  /// If set, this gives further variables, which `env` overrides.
  ServiceLinks service_links;

  std::map<std::string, std::string> all_variables() const {
    std::map<std::string, std::string> all = env;
    if (service_links) all.merge(service_links());
    return all;
  }
};

/// The runtime could not make a container; `container.id` is empty.
struct ContainerRefused {
  ContainerRef container;
  std::vector<std::string> cdi_devices;
  std::string error;
};

struct ContainerStarted {
  ContainerRef container;
  /// This is its restart count.
  int attempt = 0;
};

struct ContainerExited {
  ContainerRef container;
  int code = 0;
  int attempt = 0;
};

/// A container's program has failed, and no step has asked for that. Its exit, if it ran, is recorded afterwards.
struct ProgramFailed {
  ContainerRef container;
  std::string image;
  /// This continues a sentence about the container, such as "exited with code 1".
  std::string how;
  /// There is none if it has yet to be killed.
  std::optional<int> code;
  bool panicked = false;
  /// What fauxlet knows of the cause, a line each.
  std::vector<std::string> reasons{};
  std::vector<std::string> last_words;
};

/// An NRI plugin changed the cpuset of a container that exists.
struct CpusetChanged {
  ContainerRef container;
  std::string cpuset;
};

/// A program tried to bind a port of its node's own network.
struct HostPortBound {
  std::string node;
  int port = 0;
  /// Component names; `holder` is empty unless the port was taken.
  std::string program;
  std::string holder;
  /// Whether the program's pod declares the port, so that the scheduler knows of it.
  bool declared = false;
};

struct FindingKind;

/// A finding or a note, of a kind in finding_kinds.hpp.
struct Noticed {
  const FindingKind* kind = nullptr;
  std::string what;
};

/// The run depends on something that fauxlet does not model. What changes no outcome is `Noticed` as `kNoEffect`.
struct NotModelled {
  /// A sentence that names it and says what happens instead.
  std::string what;
};

/// What the fakes report of themselves. Views, invariants and explanations know nothing else.
using Record = std::variant<ObjectWritten, CallStarted, CallFinished, ClaimAccepted, ClaimPrepared, ClaimUnprepared,
                            PluginRegistration, PluginRefused, ContainerCreated, ContainerRefused, ContainerStarted,
                            ContainerExited, CpusetChanged, HostPortBound, NotModelled, Noticed, ProgramFailed>;

}  // namespace fauxlet::fakes
