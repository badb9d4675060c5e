#include "fakes/host/plugin_calls.hpp"

#include <fmt/format.h>

#include <functional>
#include <utility>

namespace fauxlet::fakes::host {

namespace {

using plugin::ClaimRef;
using plugin::RpcCode;
using plugin::RpcError;
using plugin::RpcResult;

template <class Service>
struct Reached {
  std::shared_ptr<Peer> peer;
  Service* service = nullptr;
};

template <class Service>
RpcResult<Reached<Service>> reach(const Route& route, Service* plugin::Services::* member, std::string_view name) {
  const auto listener = route.sockets->connect(route.path);
  if (!listener) {
    return RpcError{RpcCode::Unavailable, fmt::format("connection error: desc = \"transport: Error while dialing: {}\"",
                                                      listener.error().message)};
  }
  if (listener->services.*member == nullptr)
    return RpcError{RpcCode::Unimplemented, fmt::format("unknown service {}", name)};
  return Reached<Service>{listener->peer, listener->services.*member};
}

RpcResult<Reached<plugin::Registration>> reach_registration(const Route& route) {
  return reach(route, &plugin::Services::registration, "pluginregistration.Registration");
}

RpcResult<Reached<plugin::DevicePluginRegistrar>> reach_registrar(const Route& route) {
  return reach(route, &plugin::Services::registrar, "v1beta1.Registration");
}

RpcResult<Reached<plugin::DevicePlugin>> reach_device_plugin(const Route& route) {
  return reach(route, &plugin::Services::device_plugin, "v1beta1.DevicePlugin");
}

RpcResult<Reached<plugin::PodResourcesLister>> reach_pod_resources(const Route& route) {
  return reach(route, &plugin::Services::pod_resources, "v1.PodResourcesLister");
}

RpcResult<Reached<plugin::DraPlugin>> reach_dra(const Route& route, plugin::DraVersion version) {
  const auto member = version == plugin::DraVersion::V1 ? &plugin::Services::dra_v1 : &plugin::Services::dra_v1beta1;
  return reach(route, member, fmt::format("k8s.io.kubelet.pkg.apis.dra.{}", service_name(version)));
}

template <class Service, class T, class... Arguments>
Task<RpcResult<T>> invoke_later(Service* service, Task<RpcResult<T>> (Service::*method)(Arguments...),
                                Arguments... arguments) {
  auto work = (service->*method)(std::move(arguments)...);
  auto result = co_await work;
  co_return result;
}

/// A call that is neither recorded nor subject to faults.
template <class Service, class T, class... Arguments>
Task<RpcResult<T>> deliver_plain(Route route, RpcResult<Reached<Service>> (*find)(const Route&),
                                 Task<RpcResult<T>> (Service::*method)(Arguments...), Arguments... arguments) {
  const auto to = find(route);
  if (!to) co_return to.error();
  auto work = invoke_later(to->service, method, std::move(arguments)...);
  auto result = co_await ask<T>(*route.platform, to->peer, std::move(work));
  co_return result;
}

/// A call that scenarios can see and spoil.
template <class T>
struct WatchedCall {
  std::string method;
  std::vector<ClaimRef> claims;
  Method<T> answer;
};

std::string& error_of(plugin::PreparedClaim& claim) { return claim.error; }
std::string& error_of(std::string& claim) { return claim; }

template <class Reply>
RpcResult<Reply> refuse_each(const WatchedCall<Reply>& call, const std::string& error) {
  Reply reply;
  for (const ClaimRef& claim : call.claims) error_of(reply[claim.uid]) = error;
  return reply;
}

RpcResult<plugin::ContainerAllocation> refuse_each(const WatchedCall<plugin::ContainerAllocation>& /*call*/,
                                                   const std::string& error) {
  return RpcError{RpcCode::Unknown, error};
}

template <class Reply>
std::string first_refusal(Reply& reply, const std::vector<ClaimRef>& claims) {
  for (const ClaimRef& claim : claims) {
    const auto found = reply.find(claim.uid);
    if (found == reply.end()) return fmt::format("the reply left out claim {}", claim.name);
    if (!error_of(found->second).empty()) return error_of(found->second);
  }
  return "";
}

std::string first_refusal(plugin::ContainerAllocation& /*reply*/, const std::vector<ClaimRef>& /*claims*/) {
  return "";
}

template <class T>
Task<RpcResult<T>> answer_under_fault(std::shared_ptr<Peer> peer, WatchedCall<T> call, CallFault fault) {
  if (fault.delay > Duration::zero()) co_await sleep(peer->executor(), fault.delay, Wait::Deadline);
  if (!peer->alive()) co_return connection_lost();
  if (fault.error) co_return RpcError{RpcCode::Unknown, *fault.error};
  if (fault.omit) co_return T();
  if (fault.claim_error) co_return refuse_each(call, *fault.claim_error);
  auto result = co_await call.answer();
  co_return result;
}

/// The records are the plugin's view: a call that its caller gave up on ends when the plugin answers.
template <class T>
Task<RpcResult<T>> deliver_watched(Route route, std::shared_ptr<Peer> peer, WatchedCall<T> call) {
  Platform& platform = *route.platform;
  const std::uint64_t id = platform.next_id();
  std::vector<std::string> names;
  for (const ClaimRef& claim : call.claims) names.push_back(claim.name);
  platform.record(CallStarted{id, route.node, route.plugin, call.method, std::move(names)});

  const CallFault fault = platform.faults().on_call(route.node, route.plugin, call.method);
  auto result = co_await ask<T>(platform, peer, answer_under_fault<T>(peer, call, fault));
  std::string error = result ? first_refusal(*result, call.claims) : result.error().str();
  if (error.empty() && fault.omit) error = "the reply was empty";
  platform.record(CallFinished{id, std::move(error)});
  co_return result;
}

}  // namespace

Task<RpcResult<plugin::PluginInfo>> deliver_get_info(Route route) {
  return deliver_plain(std::move(route), reach_registration, &plugin::Registration::get_info);
}

Task<RpcResult<>> deliver_registration_status(Route route, plugin::RegistrationStatus status) {
  return deliver_plain(std::move(route), reach_registration, &plugin::Registration::notify_registration_status,
                       std::move(status));
}

Task<RpcResult<>> deliver_register(Route route, plugin::RegisterRequest request) {
  return deliver_plain(std::move(route), reach_registrar, &plugin::DevicePluginRegistrar::register_plugin,
                       std::move(request));
}

Task<RpcResult<plugin::DevicePluginOptions>> deliver_get_options(Route route) {
  return deliver_plain(std::move(route), reach_device_plugin, &plugin::DevicePlugin::get_options);
}

Task<RpcResult<std::vector<std::string>>> deliver_preferred_allocation(Route route, plugin::AllocationChoice choice) {
  return deliver_plain(std::move(route), reach_device_plugin, &plugin::DevicePlugin::preferred_allocation,
                       std::move(choice));
}

Task<RpcResult<>> deliver_pre_start(Route route, std::vector<std::string> device_ids) {
  return deliver_plain(std::move(route), reach_device_plugin, &plugin::DevicePlugin::pre_start_container,
                       std::move(device_ids));
}

Task<RpcResult<std::vector<plugin::PodResources>>> deliver_list_pods(Route route) {
  return deliver_plain(std::move(route), reach_pod_resources, &plugin::PodResourcesLister::list);
}

Task<RpcResult<plugin::PodResources>> deliver_get_pod(Route route, std::string ns, std::string name) {
  return deliver_plain(std::move(route), reach_pod_resources, &plugin::PodResourcesLister::get, std::move(ns),
                       std::move(name));
}

Task<RpcResult<std::vector<plugin::ResourceDevices>>> deliver_get_allocatable(Route route) {
  return deliver_plain(std::move(route), reach_pod_resources, &plugin::PodResourcesLister::allocatable);
}

Task<RpcResult<plugin::PrepareReply>> deliver_prepare(Route route, plugin::DraVersion version,
                                                      std::vector<ClaimRef> claims) {
  const auto to = reach_dra(route, version);
  if (!to) co_return to.error();
  WatchedCall<plugin::PrepareReply> call{"NodePrepareResources", claims, [service = to->service, claims] {
                                           return service->node_prepare_resources(claims);
                                         }};
  auto result = co_await deliver_watched(std::move(route), to->peer, std::move(call));
  co_return result;
}

Task<RpcResult<plugin::UnprepareReply>> deliver_unprepare(Route route, plugin::DraVersion version,
                                                          std::vector<ClaimRef> claims) {
  const auto to = reach_dra(route, version);
  if (!to) co_return to.error();
  WatchedCall<plugin::UnprepareReply> call{"NodeUnprepareResources", claims, [service = to->service, claims] {
                                             return service->node_unprepare_resources(claims);
                                           }};
  auto result = co_await deliver_watched(std::move(route), to->peer, std::move(call));
  co_return result;
}

Task<RpcResult<plugin::ContainerAllocation>> deliver_allocate(Route route, std::vector<std::string> device_ids) {
  const auto to = reach_device_plugin(route);
  if (!to) co_return to.error();
  WatchedCall<plugin::ContainerAllocation> call{
      "Allocate", {}, [service = to->service, device_ids] { return service->allocate(device_ids); }};
  auto result = co_await deliver_watched(std::move(route), to->peer, std::move(call));
  co_return result;
}

}  // namespace fauxlet::fakes::host
