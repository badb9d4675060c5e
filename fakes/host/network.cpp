#include "fakes/host/network.hpp"

#include <fmt/format.h>

#include <utility>

#include "fauxlet/core/text.hpp"

namespace fauxlet::fakes::host {

namespace {

using plugin::RpcCode;
using plugin::RpcError;
using plugin::RpcResult;

Task<RpcResult<HttpResponse>> answer_http(PortService service, HttpRequest request) {
  if (!service.http) co_return RpcError{RpcCode::Unimplemented, "malformed HTTP response"};
  auto response = co_await service.http(std::move(request));
  co_return response;
}

Task<RpcResult<bool>> answer_health(PortService service, std::string name) {
  if (!service.grpc_health) co_return RpcError{RpcCode::Unimplemented, "unknown service grpc.health.v1.Health"};
  co_return service.grpc_health(name);
}

template <class T, class Request>
Task<RpcResult<T>> deliver_to_port(PortCall call, Task<RpcResult<T>> (*answer)(PortService, Request), Request request) {
  const auto binding = call.network->connect(call.port);
  if (!binding) co_return RpcError{RpcCode::Unavailable, binding.error().message};
  auto result = co_await ask<T>(*call.platform, binding->peer, answer(binding->service, std::move(request)));
  co_return result;
}

}  // namespace

const PortBinding* Network::holder(int port) const {
  const auto found = ports_.find(port);
  return found != ports_.end() && found->second.peer->alive() ? &found->second : nullptr;
}

Result<PortBinding> Network::connect(int port) const {
  if (const PortBinding* binding = holder(port)) return *binding;
  return Error{fmt::format("dial tcp {}:{}: connect: connection refused", address_, port)};
}

Task<Result<HttpResponse>> call_http(PortCall call, HttpRequest request) {
  auto far_side = deliver_to_port(call, answer_http, request);
  auto response = co_await round_trip(*call.platform, *call.caller, call.timeout, std::move(far_side));
  if (response) co_return std::move(*response);
  const std::string verb = request.method.substr(0, 1) + to_lower(request.method).erase(0, 1);
  co_return Error{fmt::format("{} \"http://{}:{}{}\": {}", verb, call.network->address(), call.port, request.path,
                              response.error().description)};
}

Task<Result<bool>> call_grpc_health(PortCall call, std::string service) {
  auto far_side = deliver_to_port(call, answer_health, std::move(service));
  const auto serving = co_await round_trip(*call.platform, *call.caller, call.timeout, std::move(far_side));
  if (serving) co_return *serving;
  co_return Error{serving.error().str()};
}

}  // namespace fauxlet::fakes::host
