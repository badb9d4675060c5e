#include "fakes/apiserver/kinds/dra/gates.hpp"

#include "fakes/apiserver/kinds/editing.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

bool has_binding_conditions(const Features& features) {
  return features.enabled(Gate::DRADeviceBindingConditions) && features.enabled(Gate::DRAResourceClaimDeviceStatus);
}

void drop_gated_allocation(Json& allocation, const Features& features) {
  if (!has_binding_conditions(features)) erase_members(allocation, {"allocationTimestamp"});
  edit_member(allocation, "devices", [&](Json& devices) {
    edit_each(devices, "results", [&](Json& result) {
      if (!features.enabled(Gate::DRAAdminAccess)) erase_members(result, {"adminAccess"});
      if (!features.enabled(Gate::DRAConsumableCapacity)) erase_members(result, {"shareID", "consumedCapacity"});
      if (!has_binding_conditions(features)) erase_members(result, {"bindingConditions", "bindingFailureConditions"});
    });
  });
}

void drop_gated_device(Json& device, const Features& features) {
  if (!features.enabled(Gate::DRADeviceTaints)) erase_members(device, {"taints"});
  if (!features.enabled(Gate::DRAPartitionableDevices))
    erase_members(device, {"consumesCounters", "nodeName", "nodeSelector", "allNodes"});
  if (!has_binding_conditions(features))
    erase_members(device, {"bindingConditions", "bindingFailureConditions", "bindsToNode"});
  if (features.enabled(Gate::DRAConsumableCapacity)) return;
  erase_members(device, {"allowMultipleAllocations"});
  edit_values(device, "capacity", [](Json& capacity) { erase_members(capacity, {"requestPolicy"}); });
}

}  // namespace

void drop_gated_claim_spec(Json& spec, const Features& features) {
  // Kubernetes 1.34 keeps `tolerations` and `distinctAttribute` whatever the gates.
  const bool thorough = features.minor_version() > 34;
  const auto drop_from_demand = [&](Json& demand) {
    if (thorough && !features.enabled(Gate::DRADeviceTaints)) erase_members(demand, {"tolerations"});
    if (!features.enabled(Gate::DRAAdminAccess)) erase_members(demand, {"adminAccess"});
    if (!features.enabled(Gate::DRAConsumableCapacity)) erase_members(demand, {"capacity"});
  };
  edit_member(spec, "devices", [&](Json& devices) {
    if (thorough && !features.enabled(Gate::DRAConsumableCapacity))
      edit_each(devices, "constraints", [](Json& constraint) { erase_members(constraint, {"distinctAttribute"}); });
    edit_each(devices, "requests", [&](Json& request) {
      if (!features.enabled(Gate::DRAPrioritizedList)) erase_members(request, {"firstAvailable"});
      edit_member(request, "exactly", drop_from_demand);
      edit_each(request, "firstAvailable", drop_from_demand);
    });
  });
}

void drop_gated_claim_status(Json& status, const Features& features) {
  edit_member(status, "allocation", [&](Json& allocation) { drop_gated_allocation(allocation, features); });
  if (!features.enabled(Gate::DRAResourceClaimDeviceStatus)) erase_members(status, {"devices"});
  if (!features.enabled(Gate::DRAConsumableCapacity))
    edit_each(status, "devices", [](Json& device) { erase_members(device, {"shareID"}); });
}

void drop_gated_slice_spec(Json& spec, const Features& features) {
  if (!features.enabled(Gate::DRAPartitionableDevices))
    erase_members(spec, {"sharedCounters", "perDeviceNodeSelection"});
  edit_each(spec, "devices", [&](Json& device) { drop_gated_device(device, features); });
}

}  // namespace fauxlet::fakes::apiserver
