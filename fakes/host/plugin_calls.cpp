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

RpcResult<Reached<plugin::DraPlugin>> reach_dra(const Route& route, plugin::DraVersion version) {
  const auto member = version == plugin::DraVersion::V1 ? &plugin::Services::dra_v1 : &plugin::Services::dra_v1beta1;
  return reach(route, member, fmt::format("k8s.io.kubelet.pkg.apis.dra.{}", service_name(version)));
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
  const auto to = reach_registration(route);
  if (!to) co_return to.error();
  auto work = deferred<plugin::PluginInfo>([service = to->service] { return service->get_info(); });
  auto result = co_await ask(*route.platform, to->peer, std::move(work));
  co_return result;
}

Task<RpcResult<>> deliver_registration_status(Route route, plugin::RegistrationStatus status) {
  const auto to = reach_registration(route);
  if (!to) co_return to.error();
  auto work = deferred<void>([service = to->service, status] { return service->notify_registration_status(status); });
  auto result = co_await ask(*route.platform, to->peer, std::move(work));
  co_return result;
}

Task<RpcResult<>> deliver_register(Route route, plugin::RegisterRequest request) {
  const auto to = reach(route, &plugin::Services::registrar, "v1beta1.Registration");
  if (!to) co_return to.error();
  auto work = deferred<void>([service = to->service, request] { return service->register_plugin(request); });
  auto result = co_await ask(*route.platform, to->peer, std::move(work));
  co_return result;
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
  const auto to = reach(route, &plugin::Services::device_plugin, "v1beta1.DevicePlugin");
  if (!to) co_return to.error();
  WatchedCall<plugin::ContainerAllocation> call{
      "Allocate", {}, [service = to->service, device_ids] { return service->allocate(device_ids); }};
  auto result = co_await deliver_watched(std::move(route), to->peer, std::move(call));
  co_return result;
}

}  // namespace fauxlet::fakes::host
