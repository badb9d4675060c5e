#include "src/wire/grpc/health.hpp"

#include <utility>

#include "src/wire/grpc/client.hpp"
#include "src/wire/proto/method.hpp"

namespace fauxlet::wire {

namespace {

using proto::HealthReply;

constexpr proto::Method<proto::Text, std::string, HealthReply, HealthReply> kCheck{"/grpc.health.v1.Health/Check"};

Task<plugin::RpcResult<std::string>> ask_for_health(Reactor& reactor, Executor& executor, Descriptor socket,
                                                    std::string service, Duration deadline) {
  const auto client = GrpcClient::over(reactor, executor, std::move(socket), nullptr);
  if (!client) co_return plugin::RpcError{plugin::RpcCode::Unavailable, client.error().message};
  auto call = kCheck.call((*client)->caller(deadline), service);
  const auto reply = co_await call;
  if (!reply) co_return reply.error();
  const HealthReply::Status status = reply->status();
  co_return HealthReply::Status_IsValid(status) ? HealthReply::Status_Name(status) : std::to_string(status);
}

}  // namespace

std::unique_ptr<GrpcServer> serve_grpc_health(Reactor& reactor, Executor& executor, int listening,
                                              std::function<bool(std::string_view service)> serving) {
  GrpcMethods methods;
  kCheck.serve(methods.calls, [serving = std::move(serving)](const std::string& service) {
    HealthReply reply;
    reply.set_status(serving(service) ? HealthReply::SERVING : HealthReply::NOT_SERVING);
    return proto::ready<HealthReply>(reply);
  });
  return serve_grpc(reactor, executor, Descriptor(listening), std::move(methods));
}

Task<plugin::RpcResult<std::string>> check_grpc_health(Reactor& reactor, Executor& executor, int connected,
                                                       std::string service, Duration deadline) {
  return ask_for_health(reactor, executor, Descriptor(connected), std::move(service), deadline);
}

}  // namespace fauxlet::wire
