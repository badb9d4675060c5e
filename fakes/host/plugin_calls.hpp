#pragma once

#include <memory>
#include <string>
#include <vector>

#include "fakes/host/sockets.hpp"
#include "fakes/platform/platform.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::fakes::host {

/// Where a call goes.
struct Route {
  Platform* platform = nullptr;
  std::shared_ptr<Sockets> sockets;
  std::string node;
  std::string path;
  std::string plugin;
};

// The far sides of calls, for the platform's executor: each connects, and lets the listener answer.

Task<plugin::RpcResult<plugin::PluginInfo>> deliver_get_info(Route route);
Task<plugin::RpcResult<>> deliver_registration_status(Route route, plugin::RegistrationStatus status);
Task<plugin::RpcResult<>> deliver_register(Route route, plugin::RegisterRequest request);
Task<plugin::RpcResult<plugin::DevicePluginOptions>> deliver_get_options(Route route);
Task<plugin::RpcResult<std::vector<std::string>>> deliver_preferred_allocation(Route route,
                                                                               plugin::AllocationChoice choice);
Task<plugin::RpcResult<>> deliver_pre_start(Route route, std::vector<std::string> device_ids);
Task<plugin::RpcResult<std::vector<plugin::PodResources>>> deliver_list_pods(Route route);
Task<plugin::RpcResult<plugin::PodResources>> deliver_get_pod(Route route, std::string ns, std::string name);
Task<plugin::RpcResult<std::vector<plugin::ResourceDevices>>> deliver_get_allocatable(Route route);

// These are also recorded, and subject to faults.

Task<plugin::RpcResult<plugin::PrepareReply>> deliver_prepare(Route route, plugin::DraVersion version,
                                                              std::vector<plugin::ClaimRef> claims);
Task<plugin::RpcResult<plugin::UnprepareReply>> deliver_unprepare(Route route, plugin::DraVersion version,
                                                                  std::vector<plugin::ClaimRef> claims);
Task<plugin::RpcResult<plugin::ContainerAllocation>> deliver_allocate(Route route, std::vector<std::string> device_ids);

}  // namespace fauxlet::fakes::host
