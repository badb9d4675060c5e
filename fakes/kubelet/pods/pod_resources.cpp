#include "fakes/kubelet/pods/pod_resources.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "fauxlet/kube/device_requests.hpp"

namespace fauxlet::fakes::kubelet {
namespace {

/// Kubernetes gives each device an entry of its own, since each has its own topology.
std::vector<plugin::ResourceDevices> one_entry_each(const std::vector<plugin::ResourceDevices>& resources) {
  std::vector<plugin::ResourceDevices> entries;
  for (const plugin::ResourceDevices& resource : resources) {
    for (const std::string& id : resource.device_ids) entries.push_back({resource.resource_name, {id}});
  }
  return entries;
}

}  // namespace

PodResourcesServer::PodResourcesServer(Context& context, const PodSet& pods, const DraManager& claims,
                                       const DeviceManager& devices)
    : pods_(pods), claims_(claims), devices_(devices) {
  plugin::Services services;
  services.pod_resources = this;
  auto listener = context.host.serve(context.executor, plugin::kPodResourcesSocket, services);
  if (listener) {
    listener_ = std::move(*listener);
  } else {
    context.executor.log("cannot serve the pod resources API: " + listener.error().message);
  }
}

Task<plugin::RpcResult<std::vector<plugin::PodResources>>> PodResourcesServer::list() {
  std::vector<plugin::PodResources> listed;
  for (const kube::Pod& pod : pods_.residents()) listed.push_back(resources_of(pod));
  co_return listed;
}

Task<plugin::RpcResult<plugin::PodResources>> PodResourcesServer::get(std::string ns, std::string name) {
  for (const kube::Pod& pod : pods_.residents()) {
    if (pod.ns() == ns && pod.name() == name) co_return resources_of(pod);
  }
  co_return plugin::RpcError{plugin::RpcCode::Unknown, fmt::format("pod {} in namespace {} not found", name, ns)};
}

Task<plugin::RpcResult<std::vector<plugin::ResourceDevices>>> PodResourcesServer::allocatable() {
  std::vector<plugin::ResourceDevices> resources;
  for (const std::string& resource : devices_.plugins().known()) {
    const std::set<std::string> ids = devices_.plugins().healthy(resource);
    resources.push_back({resource, {ids.begin(), ids.end()}});
  }
  co_return one_entry_each(resources);
}

plugin::PodResources PodResourcesServer::resources_of(const kube::Pod& pod) const {
  plugin::PodResources resources{pod.ns(), pod.name(), {}};
  const auto add = [&](const Json& container) {
    const std::string& name = container["name"].str();
    resources.containers.push_back(
        {name, one_entry_each(devices_.granted(pod.uid(), name)), claims_of(pod, container)});
  };
  for (const Json& container : pod.init_containers()) {
    if (kube::is_sidecar(container)) add(container);
  }
  std::ranges::for_each(pod.containers(), add);
  return resources;
}

// Whole claims, even if the container has asked for only one of their requests.
std::vector<plugin::ClaimResources> PodResourcesServer::claims_of(const kube::Pod& pod, const Json& container) const {
  std::vector<plugin::ClaimResources> claims;
  for (const kube::DeviceRequest& request : kube::device_requests(pod, container)) {
    const HeldClaim* held = claims_.held_for(pod, request.claim_name);
    if (held == nullptr || std::ranges::count(claims, request.claim_name, &plugin::ClaimResources::name) > 0) continue;
    claims.push_back({pod.ns(), request.claim_name, {}});
    for (const auto& [driver, devices] : held->drivers) {
      for (const HeldDevice& device : devices) {
        claims.back().devices.push_back({driver, device.pool, device.device, device.cdi_ids, device.share_id});
      }
    }
  }
  return claims;
}

}  // namespace fauxlet::fakes::kubelet
