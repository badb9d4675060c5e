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

inline constexpr Method<RegisterRequest, plugin::RegisterRequest> kRegister{"/v1beta1.Registration/Register"};

inline constexpr Method<Empty, Empty, DevicePluginOptions, plugin::DevicePluginOptions> kGetDevicePluginOptions{
    "/v1beta1.DevicePlugin/GetDevicePluginOptions"};
/// A stream of `DeviceList`.
inline constexpr std::string_view kListAndWatch = "/v1beta1.DevicePlugin/ListAndWatch";
inline constexpr Method<AllocationChoices, std::vector<plugin::AllocationChoice>, DevicesOfContainers,
                        std::vector<DeviceIds>>
    kGetPreferredAllocation{"/v1beta1.DevicePlugin/GetPreferredAllocation"};
inline constexpr Method<DevicesOfContainers, std::vector<DeviceIds>, Allocations,
                        std::vector<plugin::ContainerAllocation>>
    kAllocate{"/v1beta1.DevicePlugin/Allocate"};
inline constexpr Method<Texts, DeviceIds> kPreStartContainer{"/v1beta1.DevicePlugin/PreStartContainer"};

inline constexpr Method<Empty, Empty, PodResourcesList, std::vector<plugin::PodResources>> kListPodResources{
    "/v1.PodResourcesLister/List"};
/// Takes a name and a namespace.
inline constexpr Method<Pair, Pair, PodResourcesList, plugin::PodResources> kGetPodResources{
    "/v1.PodResourcesLister/Get"};
inline constexpr Method<Empty, Empty, AllocatableResources, std::vector<plugin::ResourceDevices>>
    kGetAllocatableResources{"/v1.PodResourcesLister/GetAllocatableResources"};

}  // namespace fauxlet::wire::proto
