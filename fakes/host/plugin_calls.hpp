#pragma once

#include <algorithm>
#include <memory>
#include <string>
#include <utility>

#include "fakes/host/call_details.hpp"
#include "fakes/host/sockets.hpp"
#include "fakes/platform/platform.hpp"
#include "fakes/platform/watched_methods.hpp"
#include "src/plugin/calls.hpp"

namespace fauxlet::fakes::host {

/// Where a call goes.
struct Route {
  Platform* platform = nullptr;
  std::shared_ptr<Sockets> sockets;
  std::string node;
  std::string path;
  std::string plugin;
};

plugin::RpcError dial_failed(const Error& error);
plugin::RpcError unknown_service(std::string_view path);

namespace detail {

/// Runs on the plugin's executor. A service's method need not be a coroutine, so even calling it waits for that turn.
template <class Service, class Reply, class... Arguments>
Task<plugin::RpcResult<Reply>> answer_call(Listener listener, CallFault fault,
                                           plugin::Call<Service, Reply, Arguments...> call, Arguments... arguments) {
  if (fault.delay > Duration::zero()) co_await sleep(listener.peer->executor(), fault.delay, Wait::Deadline);
  if (!listener.peer->alive()) co_return connection_lost();
  if (fault.error) co_return plugin::RpcError{plugin::RpcCode::Unknown, *fault.error};
  if constexpr (!std::is_void_v<Reply>) {
    if (fault.omit) co_return Reply();
  }
  if (fault.claim_error) co_return refuse_each<Reply>(*fault.claim_error, arguments...);
  auto work = (listener.services.*call.service->*call.method)(std::move(arguments)...);
  auto result = co_await work;
  co_return result;
}

}  // namespace detail

/// The far side of a call, for the platform's executor: it connects, and lets the listener answer. The records are the
/// plugin's view, so a call that its caller gave up on ends when the plugin answers.
template <class Service, class Reply, class... Arguments>
Task<plugin::RpcResult<Reply>> deliver(Route route, plugin::Call<Service, Reply, Arguments...> call,
                                       Arguments... arguments) {
  const auto listener = route.sockets->connect(route.path);
  if (!listener) co_return dial_failed(listener.error());
  if (listener->services.*call.service == nullptr) co_return unknown_service(call.path);

  Platform& platform = *route.platform;
  const std::string_view method = plugin::method_of(call.path);
  const bool watched = std::ranges::find(kWatchedMethods, method) != kWatchedMethods.end();
  const std::uint64_t id = watched ? platform.next_id() : 0;
  CallFault fault;
  if (watched) {
    CallStarted started{id, route.node, route.plugin, std::string(method)};
    describe(started, arguments...);
    platform.record(std::move(started));
    fault = platform.faults().on_call(route.node, route.plugin, method);
  }
  auto work = detail::answer_call(*listener, fault, call, arguments...);
  auto result = co_await ask<Reply>(platform, listener->peer, std::move(work));
  if (watched) {
    std::string error = result ? first_refusal(result, arguments...) : result.error().str();
    if (error.empty() && fault.omit && !std::is_void_v<Reply>) error = "the reply was empty";
    platform.record(CallFinished{id, std::move(error)});
  }
  // A reply that is empty anyway cannot be emptied. It is lost instead, after the plugin has done its work.
  if (fault.omit && std::is_void_v<Reply>) co_return connection_lost();
  co_return result;
}

}  // namespace fauxlet::fakes::host
