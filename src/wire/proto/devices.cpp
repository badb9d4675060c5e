#include "src/wire/proto/devices.hpp"

namespace fauxlet::wire::proto {

void write(const plugin::RegisterRequest& request, RegisterRequest& message) {
  message.set_version(request.version);
  message.set_endpoint(request.endpoint);
  message.set_resource_name(request.resource_name);
}

void read(const RegisterRequest& message, plugin::RegisterRequest& request) {
  request = {message.version(), message.endpoint(), message.resource_name()};
}

void write(const plugin::DevicePluginOptions& options, DevicePluginOptions& message) {
  message.set_pre_start_required(options.pre_start_required);
  message.set_offers_preferred_allocation(options.offers_preferred_allocation);
}

void read(const DevicePluginOptions& message, plugin::DevicePluginOptions& options) {
  options = {message.pre_start_required(), message.offers_preferred_allocation()};
}

void write(const std::vector<plugin::ListedDevice>& devices, DeviceList& message) {
  for (const plugin::ListedDevice& device : devices) {
    Pair& added = *message.add_devices();
    added.set_key(device.id);
    added.set_value(device.healthy ? "Healthy" : "Unhealthy");
  }
}

void read(const DeviceList& message, std::vector<plugin::ListedDevice>& devices) {
  for (const Pair& device : message.devices()) devices.push_back({device.key(), device.value() == "Healthy"});
}

void write(const std::vector<DeviceIds>& containers, DevicesOfContainers& message) {
  write(containers, *message.mutable_containers());
}

void read(const DevicesOfContainers& message, std::vector<DeviceIds>& containers) {
  read(message.containers(), containers);
}

void write(const std::vector<plugin::AllocationChoice>& choices, AllocationChoices& message) {
  for (const plugin::AllocationChoice& choice : choices) {
    auto& added = *message.add_containers();
    write(choice.available, *added.mutable_available());
    write(choice.must_include, *added.mutable_must_include());
    added.set_size(choice.size);
  }
}

void read(const AllocationChoices& message, std::vector<plugin::AllocationChoice>& choices) {
  for (const auto& container : message.containers()) {
    plugin::AllocationChoice& choice = choices.emplace_back();
    read(container.available(), choice.available);
    read(container.must_include(), choice.must_include);
    choice.size = container.size();
  }
}

void write(const std::vector<plugin::ContainerAllocation>& allocations, Allocations& message) {
  for (const plugin::ContainerAllocation& allocation : allocations) {
    auto& container = *message.add_containers();
    write(allocation.env, *container.mutable_env());
    write(allocation.annotations, *container.mutable_annotations());
    write(allocation.cdi_devices, *container.mutable_cdi_devices());
    for (const plugin::AllocatedMount& mount : allocation.mounts) {
      auto& added = *container.add_mounts();
      added.set_container_path(mount.container_path);
      added.set_host_path(mount.host_path);
      added.set_read_only(mount.read_only);
    }
    for (const plugin::AllocatedDeviceNode& node : allocation.device_nodes) {
      auto& added = *container.add_device_nodes();
      added.set_container_path(node.container_path);
      added.set_host_path(node.host_path);
      added.set_permissions(node.permissions);
    }
  }
}

void read(const Allocations& message, std::vector<plugin::ContainerAllocation>& allocations) {
  for (const auto& container : message.containers()) {
    plugin::ContainerAllocation& allocation = allocations.emplace_back();
    read(container.env(), allocation.env);
    read(container.annotations(), allocation.annotations);
    read(container.cdi_devices(), allocation.cdi_devices);
    for (const auto& mount : container.mounts()) {
      allocation.mounts.push_back({mount.container_path(), mount.host_path(), mount.read_only()});
    }
    for (const auto& node : container.device_nodes()) {
      allocation.device_nodes.push_back({node.container_path(), node.host_path(), node.permissions()});
    }
  }
}

void write(const plugin::ResourceDevices& devices, ResourceDevices& message) {
  message.set_resource_name(devices.resource_name);
  write(devices.device_ids, *message.mutable_device_ids());
}

void read(const ResourceDevices& message, plugin::ResourceDevices& devices) {
  devices.resource_name = message.resource_name();
  read(message.device_ids(), devices.device_ids);
}

void write(const std::vector<plugin::ResourceDevices>& devices, AllocatableResources& message) {
  write(devices, *message.mutable_devices());
}

void read(const AllocatableResources& message, std::vector<plugin::ResourceDevices>& devices) {
  read(message.devices(), devices);
}

void write(const plugin::ClaimResources& claim, PodResources::Claim& message) {
  message.set_ns(claim.ns);
  message.set_name(claim.name);
  for (const plugin::ClaimedDevice& device : claim.devices) {
    auto& added = *message.add_devices();
    added.set_driver_name(device.driver_name);
    added.set_pool_name(device.pool_name);
    added.set_device_name(device.device_name);
    write(device.cdi_device_ids, *added.mutable_cdi_devices());
    added.set_share_id(device.share_id);
  }
}

void read(const PodResources::Claim& message, plugin::ClaimResources& claim) {
  claim = {message.ns(), message.name()};
  for (const auto& device : message.devices()) {
    claim.devices.push_back({device.driver_name(), device.pool_name(), device.device_name(), {}, device.share_id()});
    read(device.cdi_devices(), claim.devices.back().cdi_device_ids);
  }
}

void write(const plugin::PodResources& pod, PodResources& message) {
  message.set_ns(pod.ns);
  message.set_name(pod.name);
  for (const plugin::ContainerResources& container : pod.containers) {
    auto& added = *message.add_containers();
    added.set_name(container.name);
    write(container.devices, *added.mutable_devices());
    write(container.claims, *added.mutable_claims());
  }
}

void read(const PodResources& message, plugin::PodResources& pod) {
  pod = {message.ns(), message.name()};
  for (const auto& container : message.containers()) {
    pod.containers.push_back({container.name()});
    read(container.devices(), pod.containers.back().devices);
    read(container.claims(), pod.containers.back().claims);
  }
}

void write(const std::vector<plugin::PodResources>& pods, PodResourcesList& message) {
  write(pods, *message.mutable_pods());
}

void read(const PodResourcesList& message, std::vector<plugin::PodResources>& pods) { read(message.pods(), pods); }

void write(const plugin::PodResources& pod, PodResourcesList& message) { write(pod, *message.add_pods()); }

void read(const PodResourcesList& message, plugin::PodResources& pod) {
  if (!message.pods().empty()) read(message.pods(0), pod);
}

void write(const std::string& ns, const std::string& name, Pair& message) {
  message.set_key(name);
  message.set_value(ns);
}

void read(const Pair& message, std::string& ns, std::string& name) {
  name = message.key();
  ns = message.value();
}

}  // namespace fauxlet::wire::proto
