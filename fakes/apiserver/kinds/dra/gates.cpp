#include "fakes/apiserver/kinds/dra/gates.hpp"

#include <fmt/format.h>

#include "fakes/apiserver/kinds/editing.hpp"
#include "fakes/platform/finding_kinds.hpp"
#include "fakes/platform/releases.hpp"

namespace fauxlet::fakes::apiserver {
namespace {

/// Drops fields unless their gate is on, and notes each that was there.
class Gates {
 public:
  explicit Gates(const Features& features) : features_(features) {}

  void guard(Gate gate, Json& holder, std::initializer_list<std::string_view> fields) {
    if (features_.enabled(gate)) return;
    for (const std::string_view field : fields) {
      if (holder.find(field) == nullptr) continue;
      holder.erase(field);
      dropped_.push_back(
          fmt::format("the API server drops the field {}, since the gate {} is off", field, name_of(gate)));
    }
  }

  void guard_binding_conditions(Json& holder, std::initializer_list<std::string_view> fields) {
    guard(Gate::DRADeviceBindingConditions, holder, fields);
    guard(Gate::DRAResourceClaimDeviceStatus, holder, fields);
  }

  const DroppedFields& dropped() const { return dropped_; }

 private:
  const Features& features_;
  DroppedFields dropped_;
};

void drop_gated_allocation(Json& allocation, Gates& gates) {
  gates.guard_binding_conditions(allocation, {"allocationTimestamp"});
  edit_member(allocation, "devices", [&](Json& devices) {
    edit_each(devices, "results", [&](Json& result) {
      gates.guard(Gate::DRAAdminAccess, result, {"adminAccess"});
      gates.guard(Gate::DRAConsumableCapacity, result, {"shareID", "consumedCapacity"});
      gates.guard_binding_conditions(result, {"bindingConditions", "bindingFailureConditions"});
    });
  });
}

void drop_gated_device(Json& device, Gates& gates) {
  gates.guard(Gate::DRADeviceTaints, device, {"taints"});
  gates.guard(Gate::DRAPartitionableDevices, device, {"consumesCounters", "nodeName", "nodeSelector", "allNodes"});
  gates.guard_binding_conditions(device, {"bindingConditions", "bindingFailureConditions", "bindsToNode"});
  gates.guard(Gate::DRAConsumableCapacity, device, {"allowMultipleAllocations"});
  edit_values(device, "capacity",
              [&](Json& capacity) { gates.guard(Gate::DRAConsumableCapacity, capacity, {"requestPolicy"}); });
}

}  // namespace

DroppedFields drop_gated_claim_spec(Json& spec, const Features& features) {
  Gates gates(features);
  const bool thorough = releases::kDropsAllGatedClaimFields.in(features);
  const auto drop_from_demand = [&](Json& demand) {
    if (thorough) gates.guard(Gate::DRADeviceTaints, demand, {"tolerations"});
    gates.guard(Gate::DRAAdminAccess, demand, {"adminAccess"});
    gates.guard(Gate::DRAConsumableCapacity, demand, {"capacity"});
  };
  edit_member(spec, "devices", [&](Json& devices) {
    edit_each(devices, "constraints", [&](Json& constraint) {
      if (thorough) gates.guard(Gate::DRAConsumableCapacity, constraint, {"distinctAttribute"});
    });
    edit_each(devices, "requests", [&](Json& request) {
      gates.guard(Gate::DRAPrioritizedList, request, {"firstAvailable"});
      edit_member(request, "exactly", drop_from_demand);
      edit_each(request, "firstAvailable", drop_from_demand);
    });
  });
  return gates.dropped();
}

DroppedFields drop_gated_claim_status(Json& status, const Features& features) {
  Gates gates(features);
  edit_member(status, "allocation", [&](Json& allocation) { drop_gated_allocation(allocation, gates); });
  gates.guard(Gate::DRAResourceClaimDeviceStatus, status, {"devices"});
  edit_each(status, "devices", [&](Json& device) { gates.guard(Gate::DRAConsumableCapacity, device, {"shareID"}); });
  return gates.dropped();
}

DroppedFields drop_gated_slice_spec(Json& spec, const Features& features) {
  Gates gates(features);
  gates.guard(Gate::DRAPartitionableDevices, spec, {"sharedCounters", "perDeviceNodeSelection"});
  edit_each(spec, "devices", [&](Json& device) { drop_gated_device(device, gates); });
  return gates.dropped();
}

void note_dropped(const DroppedFields& fields, Platform& platform) {
  for (const std::string& what : fields) platform.record(Noticed{&kFieldDropped, what});
}

}  // namespace fauxlet::fakes::apiserver
