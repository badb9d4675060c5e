#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <string_view>

#include "fauxlet/core/result.hpp"

namespace fauxlet::fakes {

/// The feature gates that are modelled both on and off.
enum class Gate : std::uint8_t {
  DRAAdminAccess,
  DRAConsumableCapacity,
  DRADeviceBindingConditions,
  DRADeviceTaintRules,
  DRADeviceTaints,
  DRAExtendedResource,
  DRAListTypeAttributes,
  DRANodeAllocatableResources,
  DRAPartitionableDevices,
  DRAPrioritizedList,
  DRAResourceClaimDeviceStatus,
  DRAResourceClaimGranularStatusAuthorization,
  DRAWorkloadResourceClaims,
  GangScheduling,
  GenericWorkload,
  ResourceHealthStatus,
  ResourceHealthStatusMessage,
};

std::string_view name_of(Gate gate);

/// The Kubernetes version that a cluster stands for, its gates, and the API versions that it switches on.
class Features {
 public:
  static constexpr int kNewestMinor = 37;

  /// Kubernetes 1.34 with its default gates.
  Features();
  /// Refuses a version that is not modelled.
  static Result<Features> of_version(std::string_view version);

  /// Refuses by name a gate, or a setting of it, that is not modelled or that this version does not take.
  Result<> set(std::string_view gate, bool enabled);
  /// As the API server's `--runtime-config` does, for an alpha or beta version such as "resource.k8s.io/v1beta1".
  Result<> set_served(std::string_view api_version, bool served);
  /// Once all is set: refuses a gate that is on without one that it depends on.
  Result<> check() const;

  /// Where a version has a feature under another gate than its own, this follows that gate.
  bool enabled(Gate gate) const { return gates_[static_cast<std::size_t>(gate)]; }
  /// Also for the gates that are modelled only at their default. False for one that this version lacks.
  bool enabled(std::string_view gate) const;
  /// False for an alpha or beta version that was not switched on. A kind behind a gate needs only that gate, unless
  /// its version was switched off.
  bool serves(std::string_view api_version, bool for_gated_kind) const;
  int minor_version() const { return minor_version_; }
  /// "v1.34.3".
  std::string git_version() const;

 private:
  explicit Features(int minor_version);
  void follow_other_gates();

  int minor_version_;
  std::bitset<64> gates_;
  std::bitset<16> switched_on_;
  std::bitset<16> switched_off_;
};

}  // namespace fauxlet::fakes
