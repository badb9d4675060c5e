#include "fakes/platform/features.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "fakes/platform/releases.hpp"
#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes {
namespace {

constexpr int kFirstMinorWithGates = 34;

/// What a gate is in one version.
enum Stage : char { Absent = '-', Off = '0', On = '1', Locked = 'L' };

struct GateRow {
  std::string_view name;
  /// A Stage for each version from 1.34 on.
  std::string_view stages;
  /// None for a gate that is modelled only at its default, to which a scenario may still set it.
  std::optional<Gate> gate = std::nullopt;
  /// From 1.35 on, Kubernetes does not start with this gate on and that one off.
  std::string_view needs = {};

  Stage stage(int minor) const {
    return minor < kFirstMinorWithGates ? Absent
                                        : Stage{stages[static_cast<std::size_t>(minor - kFirstMinorWithGates)]};
  }
  bool is_on_by_default(int minor) const { return stage(minor) == On || stage(minor) == Locked; }
};

constexpr GateRow kGateRows[] = {
    {"DRAAdminAccess", "11LL", Gate::DRAAdminAccess},
    {"DRAConsumableCapacity", "0011", Gate::DRAConsumableCapacity},
    {"DRADeviceBindingConditions", "0011", Gate::DRADeviceBindingConditions, "DRAResourceClaimDeviceStatus"},
    {"DRADeviceTaintRules", "-001", Gate::DRADeviceTaintRules, "DRADeviceTaints"},
    {"DRADeviceTaints", "0011", Gate::DRADeviceTaints},
    {"DRAExtendedResource", "001L", Gate::DRAExtendedResource},
    {"DRAListTypeAttributes", "--00", Gate::DRAListTypeAttributes},
    {"DRANodeAllocatableResources", "--00", Gate::DRANodeAllocatableResources},
    {"DRAPartitionableDevices", "0011", Gate::DRAPartitionableDevices},
    {"DRAPrioritizedList", "111L", Gate::DRAPrioritizedList},
    {"DRAResourceClaimDeviceStatus", "111L", Gate::DRAResourceClaimDeviceStatus},
    {"DRAResourceClaimGranularStatusAuthorization", "--11", Gate::DRAResourceClaimGranularStatusAuthorization,
     "DRAResourceClaimDeviceStatus"},
    {"DRAWorkloadResourceClaims", "--00", Gate::DRAWorkloadResourceClaims, "GenericWorkload"},
    {"GangScheduling", "-00-", Gate::GangScheduling, "GenericWorkload"},
    {"GenericWorkload", "-000", Gate::GenericWorkload},
    {"ResourceHealthStatus", "0011", Gate::ResourceHealthStatus},
    {"ResourceHealthStatusMessage", "--11", Gate::ResourceHealthStatusMessage, "ResourceHealthStatus"},

    {"CompositePodGroup", "---0"},
    {"DRADerivedAttributes", "---0"},
    {"DRADeviceCompatibilityGroups", "---0"},
    {"DRAFractionalCapacityRange", "---0"},
    {"DRAOptionalNodeOperations", "---0"},
    {"DRAPartitionableDevicesType", "---0"},
    {"DRAResourcePoolStatus", "--00"},
    {"DRASchedulerFilterTimeout", "1111"},
    {"DynamicResourceAllocation", "1LLL"},
    {"KubeletPodResourcesDynamicResources", "11LL"},
    {"KubeletPodResourcesGet", "11LL"},
    {"MaxUnavailableStatefulSet", "0001"},
    {"MutableCSINodeAllocatableCount", "01LL"},
    {"PodGroupPreemptionPolicy", "---0"},
    {"SidecarContainers", "LLL-"},
    {"TopologyAwareWorkloadScheduling", "--00"},
    {"WorkloadAwarePreemption", "--0-"},
    {"WorkloadWithJob", "--00"},
};
static_assert(std::ranges::all_of(kGateRows, [](const GateRow& row) {
  return row.stages.size() == Features::kNewestMinor - kFirstMinorWithGates + 1;
}));

struct OptionalApi {
  std::string_view name;
  int first_minor;
  int last_minor;
};

constexpr OptionalApi kOptionalApis[] = {
    {"resource.k8s.io/v1alpha3", 34, 37},   {"resource.k8s.io/v1beta1", 34, 37},
    {"resource.k8s.io/v1beta2", 34, 37},    {"scheduling.k8s.io/v1alpha2", 36, 36},
    {"scheduling.k8s.io/v1alpha3", 37, 37}, {"scheduling.k8s.io/v1beta1", 37, 37},
};

template <typename Row, std::size_t Size>
const Row* row_named(const Row (&rows)[Size], std::string_view name) {
  const Row* const found = std::ranges::find(rows, name, &Row::name);
  return found == std::end(rows) ? nullptr : found;
}

template <typename Row, std::size_t Size>
std::vector<std::string> row_names(const Row (&rows)[Size]) {
  std::vector<std::string> names;
  for (const Row& row : rows) names.emplace_back(row.name);
  return names;
}

std::string why_absent(const GateRow& row, int minor) {
  const int first = kFirstMinorWithGates + static_cast<int>(row.stages.find_first_not_of(Absent));
  const int last = kFirstMinorWithGates + static_cast<int>(row.stages.find_last_not_of(Absent));
  return minor < first ? fmt::format("it comes with 1.{}", first) : fmt::format("1.{} was the last to have it", last);
}

std::size_t bit_of(Gate gate) { return static_cast<std::size_t>(gate); }
std::size_t bit_of(const OptionalApi* api) { return static_cast<std::size_t>(api - kOptionalApis); }

}  // namespace

std::string_view name_of(Gate gate) { return std::ranges::find(kGateRows, gate, &GateRow::gate)->name; }

Features::Features() : Features(kFirstMinorWithGates) {}

Features::Features(int minor_version) : minor_version_(minor_version) {
  for (const GateRow& row : kGateRows) {
    if (row.gate) gates_[bit_of(*row.gate)] = row.is_on_by_default(minor_version);
  }
}

Result<Features> Features::of_version(std::string_view version) {
  for (int minor = kFirstMinorWithGates - 1; minor <= kNewestMinor; ++minor) {
    if (version == fmt::format("1.{}", minor)) return Features(minor);
  }
  return Error{fmt::format(R"(Kubernetes {} is not modelled; "1.34" to "1.{}" are, and "1.33" without DRA)",
                           quote(version), kNewestMinor)};
}

Result<> Features::set(std::string_view gate, bool enabled) {
  if (minor_version_ < kFirstMinorWithGates)
    return Error{fmt::format("no feature gate can be set for Kubernetes 1.{}", minor_version_)};
  const GateRow* const row = row_named(kGateRows, gate);
  if (row == nullptr) {
    return Error{fmt::format("the feature gate {} is not modelled; the nearest that is: {}", gate,
                             nearest(gate, row_names(kGateRows)))};
  }
  const Stage stage = row->stage(minor_version_);
  if (stage == Absent) {
    return Error{fmt::format("Kubernetes 1.{} has no feature gate {}: {}", minor_version_, gate,
                             why_absent(*row, minor_version_))};
  }
  if (stage == Locked && !enabled)
    return Error{fmt::format("the feature gate {} is locked to true in Kubernetes 1.{}", gate, minor_version_)};
  if (!row->gate) {
    if (enabled == row->is_on_by_default(minor_version_)) return {};
    return Error{fmt::format("the feature gate {} is modelled only as {}", gate, !enabled)};
  }
  if (row->gate == Gate::GenericWorkload && enabled && releases::kWorkloadsWithoutPodGroups.in(*this))
    return Error{"the feature gate GenericWorkload is not modelled for Kubernetes 1.35, which has no PodGroups"};
  gates_[bit_of(*row->gate)] = enabled;
  follow_other_gates();
  return {};
}

void Features::follow_other_gates() {
  if (!releases::kTaintRulesHaveOwnGate.in(*this))
    gates_[bit_of(Gate::DRADeviceTaintRules)] = enabled(Gate::DRADeviceTaints);
  if (releases::kGangsFollowWorkloadGate.in(*this))
    gates_[bit_of(Gate::GangScheduling)] = enabled(Gate::GenericWorkload);
}

Result<> Features::set_served(std::string_view api_version, bool served) {
  const OptionalApi* const api = row_named(kOptionalApis, api_version);
  if (api == nullptr) {
    return Error{fmt::format("switching {} on or off is not modelled; the nearest for which it is: {}",
                             quote(api_version), nearest(api_version, row_names(kOptionalApis)))};
  }
  if (minor_version_ < kFirstMinorWithGates)
    return Error{fmt::format("no API version can be switched for Kubernetes 1.{}", minor_version_)};
  if (minor_version_ < api->first_minor || minor_version_ > api->last_minor)
    return Error{fmt::format("Kubernetes 1.{} has no API version {}", minor_version_, api_version)};
  switched_on_[bit_of(api)] = served;
  switched_off_[bit_of(api)] = !served;
  return {};
}

Result<> Features::check() const {
  if (!releases::kChecksGateDependencies.in(*this)) return {};
  for (const GateRow& row : kGateRows) {
    if (row.needs.empty() || !enabled(row.name) || enabled(row.needs)) continue;
    return Error{fmt::format("the feature gate {} is on and depends on {}, which is off", row.name, row.needs)};
  }
  return {};
}

bool Features::enabled(std::string_view gate) const {
  const GateRow* const row = row_named(kGateRows, gate);
  return row != nullptr && (row->gate ? enabled(*row->gate) : row->is_on_by_default(minor_version_));
}

bool Features::serves(std::string_view api_version, bool for_gated_kind) const {
  const OptionalApi* const api = row_named(kOptionalApis, api_version);
  if (api == nullptr) return true;
  if (minor_version_ < api->first_minor || minor_version_ > api->last_minor) return false;
  return for_gated_kind ? !switched_off_[bit_of(api)] : switched_on_[bit_of(api)];
}

std::string Features::git_version() const { return fmt::format("v1.{}.3", minor_version_); }

}  // namespace fauxlet::fakes
