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
  DRADeviceTaints,
  DRAExtendedResource,
  DRAPartitionableDevices,
  DRAPrioritizedList,
  DRAResourceClaimDeviceStatus,
};

/// The Kubernetes version that a cluster stands for, and its gates.
class Features {
 public:
  /// Kubernetes 1.34 with its default gates.
  Features();
  /// Refuses a version that is not modelled.
  static Result<Features> of_version(std::string_view version);

  /// Refuses by name a gate, or a setting of it, that is not modelled.
  Result<> set(std::string_view gate, bool enabled);

  bool enabled(Gate gate) const { return gates_[static_cast<std::size_t>(gate)]; }
  int minor_version() const { return minor_version_; }
  /// "v1.34.3".
  std::string git_version() const;

 private:
  int minor_version_ = 34;
  std::bitset<32> gates_;
};

}  // namespace fauxlet::fakes
