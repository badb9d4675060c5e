#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/plugin/device_plugin.hpp"
#include "fauxlet/plugin/pod_resources.hpp"
#include "src/wire/proto/devices.pb.h"
#include "src/wire/proto/method.hpp"

namespace fauxlet::wire::proto {

using DeviceIds = std::vector<std::string>;

void write(const plugin::RegisterRequest& request, RegisterRequest& message);
void read(const RegisterRequest& message, plugin::RegisterRequest& request);
void write(const plugin::DevicePluginOptions& options, DevicePluginOptions& message);
void read(const DevicePluginOptions& message, plugin::DevicePluginOptions& options);
void write(const std::vector<plugin::ListedDevice>& devices, DeviceList& message);
void read(const DeviceList& message, std::vector<plugin::ListedDevice>& devices);
void write(const std::vector<DeviceIds>& containers, DevicesOfContainers& message);
void read(const DevicesOfContainers& message, std::vector<DeviceIds>& containers);
void write(const std::vector<plugin::AllocationChoice>& choices, AllocationChoices& message);
void read(const AllocationChoices& message, std::vector<plugin::AllocationChoice>& choices);
void write(const std::vector<plugin::ContainerAllocation>& allocations, Allocations& message);
void read(const Allocations& message, std::vector<plugin::ContainerAllocation>& allocations);
void write(const std::vector<plugin::ResourceDevices>& devices, AllocatableResources& message);
void read(const AllocatableResources& message, std::vector<plugin::ResourceDevices>& devices);
void write(const std::vector<plugin::PodResources>& pods, PodResourcesList& message);
void read(const PodResourcesList& message, std::vector<plugin::PodResources>& pods);
void write(const plugin::PodResources& pod, PodResourcesList& message);
void read(const PodResourcesList& message, plugin::PodResources& pod);

/// The request for one pod's resources has the name first.
void write(const std::string& ns, const std::string& name, Pair& message);
void read(const Pair& message, std::string& ns, std::string& name);

}  // namespace fauxlet::wire::proto
