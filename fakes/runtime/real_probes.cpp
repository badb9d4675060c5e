#include "fakes/runtime/real_probes.hpp"

#include <fmt/format.h>

#include <optional>
#include <utility>

#include "fakes/platform/outside.hpp"
#include "fakes/runtime/probes.hpp"
#include "fakes/runtime/sandbox/networks.hpp"
#include "fauxlet/core/future.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/grpc/health.hpp"
#include "src/wire/http/client.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::fakes::runtime {
namespace {

constexpr std::size_t kLongestProbeOutput = 10240;
constexpr std::size_t kLargestBody = std::size_t{16} << 20U;

wire::Reactor& reactor_of(const RealCall& call) { return call.platform->outside()->reactor(); }

Task<Result<wire::Descriptor>> dial_real_port(RealCall call) {
  auto socket = call.from->connect(call.address, call.port);
  if (!socket) co_return socket.error();
  const std::string name = "tcp " + wire::join_host_port(call.address, call.port);
  const Promise<Result<wire::Descriptor>> connected(*call.caller);
  const wire::Handle waiting =
      wire::await_connection(reactor_of(call), std::move(*socket), name,
                             [connected](Result<wire::Descriptor> outcome) { connected.set(std::move(outcome)); });
  const wire::Handle limit = reactor_of(call).after(
      call.timeout, [connected, name] { connected.set(Error{fmt::format("dial {}: i/o timeout", name)}); });
  auto outcome = co_await connected.future();
  co_return outcome;
}

Task<Result<HttpResponse>> exchange_http(RealCall call, wire::http::Request request, bool https) {
  const std::string action =
      fmt::format("{}{} \"{}://{}{}\"", request.method.substr(0, 1), to_lower(request.method).erase(0, 1),
                  https ? "https" : "http", wire::join_host_port(call.address, call.port), request.target);
  wire::http::ClientOptions options{.host = call.address, .port = call.port, .body_bytes = kLargestBody};
  if (https) {
    auto context = wire::tls::Context::for_client({.skip_verify = true}, call.address);
    if (!context) co_return context.error();
    options.tls = std::move(*context);
  }
  options.dial = [call] { return call.from->connect(call.address, call.port); };

  wire::http::Client client(reactor_of(call), std::move(options));
  const Promise<Result<wire::http::Response>> answered(*call.caller);
  const wire::Handle sending =
      client.send(std::move(request), call.timeout, [answered](auto response) { answered.set(std::move(response)); });
  auto response = co_await answered.future();
  if (!response) co_return Error{fmt::format("{}: {}", action, response.error().message)};
  co_return HttpResponse{response->status, std::move(response->body)};
}

Task<Result<>> probe_real_http(RealCall call, ProbeRequest probe) {
  wire::http::Request request{.target = probe.path.starts_with('/') ? probe.path : "/" + probe.path};
  for (const auto& [name, value] : probe.headers) request.headers.add(name, value);
  const std::string agent =
      fmt::format("kube-{}/1.{}", probe.hook ? "lifecycle" : "probe", call.platform->features().minor_version());
  if (!request.headers.has("User-Agent")) request.headers.add("User-Agent", agent);
  if (!request.headers.has("Accept")) request.headers.add("Accept", "*/*");
  const auto response = co_await exchange_http(std::move(call), std::move(request), probe.https);
  co_return judge_http(response, probe.hook);
}

Task<Result<>> probe_real_grpc(RealCall call, std::string service) {
  auto connection = co_await dial_real_port(call);
  if (!connection) co_return grpc_unreachable(call.address, call.port, call.timeout);
  const auto status = co_await wire::check_grpc_health(reactor_of(call), *call.caller, connection->release(),
                                                       std::move(service), call.timeout);
  if (!status) co_return Error{"error: health rpc probe failed: " + status.error().str()};
  co_return judge_grpc(*status);
}

Task<Result<>> probe_real_tcp(RealCall call) {
  const auto connection = co_await dial_real_port(std::move(call));
  if (!connection) co_return connection.error();
  co_return Result<>();
}

}  // namespace

Task<Result<HttpResponse>> call_real_http(RealCall call, HttpRequest request) {
  wire::http::Request sent{.method = request.method, .target = request.path, .body = std::move(request.body)};
  if (!request.bearer_token.empty()) sent.headers.add("Authorization", "Bearer " + request.bearer_token);
  return exchange_http(std::move(call), std::move(sent), request.https);
}

Task<Result<>> probe_real_port(RealCall call, ProbeRequest request) {
  if (!request.host.empty()) call.address = request.host == "localhost" ? "127.0.0.1" : request.host;
  if (request.kind == ProbeRequest::Kind::Http) return probe_real_http(std::move(call), std::move(request));
  if (request.kind == ProbeRequest::Kind::Grpc) return probe_real_grpc(std::move(call), std::move(request.path));
  return probe_real_tcp(std::move(call));
}

Task<Result<>> probe_by_command(Runtime& runtime, Executor& caller, std::string container_id, ProbeRequest request) {
  const Promise<std::optional<int>> ended(caller);
  std::string output;
  ExecRequest command{.command = request.command};
  command.on_output = [&output](std::string_view bytes) {
    output += bytes.substr(0, kLongestProbeOutput - output.size());
  };
  command.on_error_output = command.on_output;
  command.on_exit = [ended](int code) { ended.set(code); };
  const auto session = runtime.exec(container_id, std::move(command));
  if (!session) co_return session.error();
  const Timer limit = caller.after(request.timeout, Wait::Deadline, [ended] { ended.set(std::nullopt); });

  const std::optional<int> code = co_await ended.future();
  const std::string words = join(request.command, " ");
  if (!code) {
    co_return Error{
        fmt::format("command timed out: {} timed out after {}", quote(words), format_duration(request.timeout))};
  }
  if (*code == 0) co_return Result<>();
  if (request.hook) co_return Error{fmt::format("command '{}' exited with {}: {}", words, *code, output)};
  co_return Error{std::move(output)};
}

}  // namespace fauxlet::fakes::runtime
