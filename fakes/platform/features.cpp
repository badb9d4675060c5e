#include "fakes/platform/features.hpp"

#include <fmt/format.h>

#include <vector>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes {
namespace {

struct SwitchableGate {
  std::string_view name;
  Gate gate;
  bool on_by_default;
};

constexpr SwitchableGate kSwitchableGates[] = {
    {"DRAAdminAccess", Gate::DRAAdminAccess, true},
    {"DRAConsumableCapacity", Gate::DRAConsumableCapacity, false},
    {"DRADeviceBindingConditions", Gate::DRADeviceBindingConditions, false},
    {"DRADeviceTaints", Gate::DRADeviceTaints, false},
    {"DRAExtendedResource", Gate::DRAExtendedResource, false},
    {"DRAPartitionableDevices", Gate::DRAPartitionableDevices, false},
    {"DRAPrioritizedList", Gate::DRAPrioritizedList, true},
    {"DRAResourceClaimDeviceStatus", Gate::DRAResourceClaimDeviceStatus, true},
};

/// Gates that are modelled only at their default, to which a scenario may still set them.
constexpr std::pair<std::string_view, bool> kFixedGates[] = {
    {"DRASchedulerFilterTimeout", true},
    {"DynamicResourceAllocation", true},
    {"KubeletPodResourcesDynamicResources", true},
    {"ResourceHealthStatus", false},
    {"SidecarContainers", true},
};

}  // namespace

Features::Features() {
  for (const SwitchableGate& each : kSwitchableGates) gates_[static_cast<std::size_t>(each.gate)] = each.on_by_default;
}

Result<Features> Features::of_version(std::string_view version) {
  if (version == "1.34") return Features();
  if (version != "1.33")
    return Error{fmt::format(R"(Kubernetes {} is not modelled; "1.34" is, and "1.33" without DRA)", quote(version))};
  Features without_dra;
  without_dra.minor_version_ = 33;
  without_dra.gates_.reset();
  return without_dra;
}

Result<> Features::set(std::string_view gate, bool enabled) {
  if (minor_version_ < 34) return Error{fmt::format("no feature gate can be set for Kubernetes 1.{}", minor_version_)};
  std::vector<std::string> names;
  for (const SwitchableGate& each : kSwitchableGates) {
    names.emplace_back(each.name);
    if (each.name != gate) continue;
    gates_[static_cast<std::size_t>(each.gate)] = enabled;
    return {};
  }
  for (const auto& [name, fixed] : kFixedGates) {
    names.emplace_back(name);
    if (name != gate) continue;
    if (enabled == fixed) return {};
    return Error{fmt::format("the feature gate {} is modelled only as {}", name, fixed)};
  }
  return Error{fmt::format("the feature gate {} is not modelled; the nearest that is: {}", gate, nearest(gate, names))};
}

std::string Features::git_version() const { return fmt::format("v1.{}.3", minor_version_); }

}  // namespace fauxlet::fakes
