#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/kube/pod.hpp"

namespace fauxlet::sim::explain {

/// What a device passes on its way from a claim into a container, and out again. The last three are a volume's.
enum class Link : std::uint8_t {
  Claim,
  Allocation,
  Reservation,
  Plugin,
  Mapping,
  Runtime,
  Teardown,
  Binding,
  Attachment,
  Mount
};

enum class State : std::uint8_t {
  Ok,
  Broken,
  /// Nothing is wrong with it, but it has not happened yet.
  Waiting,
  /// The evidence cannot show it.
  Unknown,
  NotReached,
};

enum class Code : std::uint8_t {
  None,
  ClaimMissing,
  TemplateMissing,
  ClassMissing,
  NoSlices,
  NoMatchingDevice,
  DevicesInUse,
  SelectorError,
  NotAllocated,
  Unschedulable,
  NotReserved,
  DriverNotRegistered,
  PrepareFailed,
  ClaimNotNamed,
  NativeResourceMapping,
  ZeroRequest,
  RequestNotMapped,
  RequestNameMismatch,
  NoCdiIds,
  CdiSpecMissing,
  CdiSpecInvalid,
  CdiSpecConflict,
  CdiDirNotMounted,
  NriRefused,
  ResourceUnavailable,
  DevicePluginUnavailable,
  AllocateFailed,
  CdiSpecNotLoaded,
  RuntimeWithoutCdi,
  HookFailed,
  DeviceMountFailed,
  NriPluginMissed,
  UnprepareBlocked,
  VolumeClaimMissing,
  VolumeClaimUnusable,
  VolumeUnschedulable,
  VolumeNotProvisioned,
  VolumeNotBound,
  VolumeNotAttached,
  CsiDriverNotRegistered,
  MountFailed,
};

// These names are stable.
std::string_view name_of(Link link);
std::string_view name_of(State state);
std::string_view name_of(Code code);

/// A value, and where it was found.
struct Fact {
  std::string where;
  std::string value;

  bool operator==(const Fact&) const = default;
};

/// What the evidence says of one link. A broken one is a cause.
struct LinkStatus {
  static LinkStatus ok(std::string summary);
  static LinkStatus waiting(std::string summary);
  static LinkStatus unknown(std::string summary, std::string command);
  /// Unknown, but there is reason to think of this cause.
  static LinkStatus suspected(Code code, std::string summary, std::string command);
  static LinkStatus broken(Code code, std::string summary, std::vector<Fact> facts, std::string fix);

  bool operator==(const LinkStatus&) const = default;

  State state = State::NotReached;
  Code code = Code::None;
  std::string summary;
  std::vector<Fact> facts;
  std::string fix;
  /// Shows what the evidence does not.
  std::string command;

  // What it takes to reproduce the cause.
  /// The drivers at fault, or those of which one is.
  std::vector<std::string> drivers;
  /// What the scheduler, the kubelet or the runtime said.
  std::string error;
  /// A few of the nodes on which an unscheduled pod's cause shows.
  std::vector<std::string> nodes;
  /// Whether it depends on the other pods of those nodes.
  bool crowded = false;
  /// Whether a missing spec was there before.
  bool lost = false;
  /// The version of a spec that the runtime has not loaded, and whether that is known to be the reason.
  std::string spec_version;
  bool too_new = false;
};

struct CheckedLink {
  Link link = Link::Claim;
  LinkStatus verdict;

  bool operator==(const CheckedLink&) const = default;
};

/// Who hands out a device. It is unknown where only a runtime's error tells of the device.
enum class Way : std::uint8_t { Claim, DevicePlugin, Unknown, Volume };

/// The way of one claim or resource to the containers for which it looks the same.
struct Chain {
  /// Empty if no container names the claim.
  std::vector<std::string> containers;
  /// Empty if there is none yet.
  std::string claim;
  /// Its name in the pod's `spec.resourceClaims`; empty if it serves extended resources.
  std::string entry;
  std::vector<CheckedLink> links;
  Way way = Way::Claim;
  /// The extended resource of a device plugin.
  std::string resource;
  /// The name of a volume in the pod.
  std::string volume;

  /// NotReached if the chain has no such link.
  State state_of(Link link) const;
  bool broken() const;
};

/// A broken link, once for all the chains that share it.
struct Cause {
  Link link = Link::Claim;
  LinkStatus verdict;
  std::string claim;
  std::vector<std::string> containers;
  std::string resource;

  /// False for a cause with which the pod runs, though without its device.
  bool stops_pod() const;
};

/// How a pod is stuck or has failed.
struct Symptom {
  /// Much as `kubectl get pods` puts it: "CrashLoopBackOff".
  std::string state;
  /// Empty unless one container is at fault.
  std::string container;
  /// The errors, word for word.
  std::vector<Fact> facts;
  /// Shows more.
  std::string command;
};

struct Explanation {
  kube::Pod pod;
  /// None if the pod asks for no device.
  std::vector<Chain> chains;
  /// Set if the pod is stuck or has failed, and no cause accounts for that.
  std::optional<Symptom> unexplained;

  std::vector<Cause> causes() const;
  bool is_fine() const { return !unexplained && causes().empty(); }
  /// The first link that is unknown but suspected, or null.
  const CheckedLink* suspect() const;
  /// The first link before the runtime that the evidence cannot show, or null.
  const CheckedLink* gap() const;
};

/// What there is to say of all pods of a cluster.
struct Overview {
  /// In the order of their namespaces and names.
  std::vector<Explanation> with_causes;
  std::vector<Explanation> unexplained;
  /// The pods that are neither, but have a gap.
  std::vector<kube::Key> undecided;
  std::size_t pods = 0;
  std::vector<const kube::Resource*> missing_kinds;
};

}  // namespace fauxlet::sim::explain
