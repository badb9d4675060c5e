#include "fakes/runtime/probes.hpp"

#include <fmt/format.h>

#include <string>
#include <utility>

#include "fauxlet/core/waiting.hpp"

namespace fauxlet::fakes::runtime {

namespace {

Task<Result<>> probe_http(host::PortCall call, std::string path, bool hook) {
  const HttpRequest request{"GET", path.starts_with('/') ? path : "/" + path, ""};
  const auto response = co_await host::call_http(std::move(call), request);
  co_return judge_http(response, hook);
}

Task<Result<>> probe_grpc(host::PortCall call, std::string service) {
  const bool listening = call.network->holder(call.port) != nullptr;
  const auto serving = co_await host::call_grpc_health(call, std::move(service));
  if (!serving && !listening) co_return grpc_unreachable(call.network->address(), call.port, call.timeout);
  if (!serving) co_return Error{"error: health rpc probe failed: " + serving.error().message};
  co_return judge_grpc(*serving ? "SERVING" : "NOT_SERVING");
}

Task<Result<>> probe_tcp(host::PortCall call) {
  co_await sleep(*call.caller, call.platform->transit_time(), Wait::Transit);
  const auto connected = call.network->connect(call.port);
  co_return connected ? Result<>() : connected.error();
}

Task<Result<>> probe_exec(Platform& platform) {
  platform.record(NotModelled{"An exec probe of a built-in program is not modelled, and passes."});
  co_return Result<>();
}

}  // namespace

Result<> judge_http(const Result<HttpResponse>& response, bool hook) {
  if (!response) return response.error();
  if (hook || (response->status >= 200 && response->status < 400)) return {};
  return Error{fmt::format("HTTP probe failed with statuscode: {}", response->status)};
}

Result<> judge_grpc(std::string_view status) {
  if (status == "SERVING") return {};
  return Error{fmt::format("service unhealthy (responded with \"{}\")", status)};
}

Error grpc_unreachable(std::string_view address, int port, Duration timeout) {
  return {fmt::format("timeout: failed to connect service \"{}:{}\" within {}: context deadline exceeded", address,
                      port, format_duration(timeout))};
}

Task<Result<>> probe_program(host::PortCall call, ProbeRequest request) {
  switch (request.kind) {
    case ProbeRequest::Kind::Http:
      return probe_http(std::move(call), std::move(request.path), request.hook);
    case ProbeRequest::Kind::Grpc:
      return probe_grpc(std::move(call), std::move(request.path));
    case ProbeRequest::Kind::Tcp:
      return probe_tcp(std::move(call));
    case ProbeRequest::Kind::Exec:
      break;
  }
  return probe_exec(*call.platform);
}

}  // namespace fauxlet::fakes::runtime
