#include "fakes/kubelet/plugins/device_ledger.hpp"

#include <utility>

namespace fauxlet::fakes::kubelet {
namespace {

Json allocation_to_json(const plugin::ContainerAllocation& allocation) {
  Json entry = Json::map({{"cdiDevices", Json::list_from(allocation.cdi_devices)}});
  for (const auto& [name, value] : allocation.env) entry.edit("env").set(name, value);
  for (const auto& [key, value] : allocation.annotations) entry.edit("annotations").set(key, value);
  for (const plugin::AllocatedMount& mount : allocation.mounts) {
    entry.edit("mounts").push(Json::map(
        {{"containerPath", mount.container_path}, {"hostPath", mount.host_path}, {"readOnly", mount.read_only}}));
  }
  for (const plugin::AllocatedDeviceNode& node : allocation.device_nodes) {
    entry.edit("deviceNodes")
        .push(Json::map(
            {{"containerPath", node.container_path}, {"hostPath", node.host_path}, {"permissions", node.permissions}}));
  }
  return entry;
}

plugin::ContainerAllocation allocation_from_json(const Json& entry) {
  plugin::ContainerAllocation allocation;
  allocation.cdi_devices = entry["cdiDevices"].strings();
  for (const auto& [name, value] : entry["env"].members()) allocation.env[name] = value.str();
  for (const auto& [key, value] : entry["annotations"].members()) allocation.annotations[key] = value.str();
  for (const Json& mount : entry["mounts"].items()) {
    allocation.mounts.push_back({mount["containerPath"].str(), mount["hostPath"].str(), mount["readOnly"].boolean()});
  }
  for (const Json& node : entry["deviceNodes"].items()) {
    allocation.device_nodes.push_back({node["containerPath"].str(), node["hostPath"].str(), node["permissions"].str()});
  }
  return allocation;
}

}  // namespace

std::set<std::string> DeviceLedger::ids_in_use(const std::string& resource) const {
  std::set<std::string> ids;
  for (const auto& [user, grant] : grants) {
    if (user.resource == resource) ids.insert(grant.ids.begin(), grant.ids.end());
  }
  return ids;
}

Json DeviceLedger::to_checkpoint() const {
  Json entries = Json::list();
  for (const auto& [user, grant] : grants) {
    entries.push(Json::map({{"pod", user.pod_uid},
                            {"container", user.container},
                            {"resource", user.resource},
                            {"devices", Json::list_from(grant.ids)},
                            {"allocation", allocation_to_json(grant.allocation)}}));
  }
  return Json::map({{"grants", std::move(entries)}, {"resources", Json::list_from(resources)}});
}

DeviceLedger DeviceLedger::from_checkpoint(const Json& checkpoint) {
  DeviceLedger ledger;
  for (const Json& entry : checkpoint["grants"].items()) {
    const DeviceUser user{entry["pod"].str(), entry["container"].str(), entry["resource"].str()};
    ledger.grants[user] = {entry["devices"].strings(), allocation_from_json(entry["allocation"])};
  }
  for (const Json& resource : checkpoint["resources"].items()) ledger.resources.insert(resource.str());
  return ledger;
}

}  // namespace fauxlet::fakes::kubelet
