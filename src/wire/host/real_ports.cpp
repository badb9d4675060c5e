#include "src/wire/host/real_ports.hpp"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "fauxlet/core/text.hpp"
#include "src/wire/http/server.hpp"
#include "src/wire/http/url.hpp"
#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/real_files.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::wire {

namespace {

/// A review of an update holds the object twice.
constexpr std::size_t kLargestReview = std::size_t{7} << 20U;

Result<tls::KeyPair> read_key_pair(const std::filesystem::path& directory) {
  const RealFiles files;
  auto certificate = files.read((directory / "tls.crt").string());
  if (!certificate) return certificate.error();
  auto key = files.read((directory / "tls.key").string());
  if (!key) return key.error();
  return tls::KeyPair{.certificate = std::move(*certificate), .key = std::move(*key)};
}

struct HttpService {
  Subscription::Token subscribed;
  std::function<Task<HttpResponse>(HttpRequest)> handle;
};

Task<> answer_exchange(std::shared_ptr<const HttpService> service, std::shared_ptr<http::Exchange> exchange) {
  if (!service->subscribed.active()) {
    exchange->abort();
    co_return;
  }
  const http::Request& asked = exchange->request();
  const Result<http::Target> target = http::parse_target(asked.target);
  HttpResponse response;
  if (target) {
    HttpRequest request{.method = asked.method, .path = target->path, .body = asked.body};
    response = co_await service->handle(std::move(request));
  } else {
    response = {400, target.error().message + "\n"};
  }
  // The seam has no headers. Prometheus and the API server both insist on their type.
  const char* type = response.body.starts_with('{') ? "application/json" : "text/plain; charset=utf-8";
  exchange->respond({response.status, {{"Content-Type", type}}, std::move(response.body)});
}

}  // namespace

Result<PortBinding> parse_bind_address(std::string_view text) {
  const std::size_t colon = text.rfind(':');
  std::string_view host = text.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::int64_t port = colon == std::string_view::npos ? -1 : parse_integer(text.substr(colon + 1)).value_or(-1);
  if (port < 0 || port > 65535 || (!host.empty() && !is_ip_address(host))) {
    return Error{quote(text) + " is no address to listen on; write IP:PORT or :PORT"};
  }
  return PortBinding{.address = std::string(host), .port = static_cast<int>(port)};
}

struct RealPorts::Listener {
  Subscription::Token subscribed;
  std::string certificate_directory;
  /// What was last read from there, usable or not.
  tls::KeyPair seen;
  std::optional<http::Server> http;
  std::unique_ptr<GrpcServer> grpc;
};

RealPorts::RealPorts(Reactor& reactor, Executor& executor, PortOptions options)
    : reactor_(reactor), executor_(executor), options_(std::move(options)) {}

RealPorts::~RealPorts() = default;

Result<Subscription> RealPorts::listen(int port, PortService service) {
  if (service.grpc_health && (service.http || !options_.grpc_health)) {
    return Error{fmt::format("listen tcp :{}: {}", port,
                             service.http ? "one port cannot serve both HTTP and gRPC" : "this program has no gRPC")};
  }
  tend();
  const PortBinding& binding = options_.bindings[port];
  Subscription subscription = Subscription::open();
  auto listener = std::make_unique<Listener>();
  listener->subscribed = subscription.token();
  http::ServerOptions serving{.limits = {.body_bytes = kLargestReview}};
  if (service.http && !binding.certificate_directory.empty()) {
    auto pair = read_key_pair(binding.certificate_directory);
    auto context = pair ? tls::Context::for_server({.identity = *pair}) : pair.error();
    if (!context) return Error{fmt::format("port {} has no certificate: {}", port, context.error().message)};
    serving.tls = std::move(*context);
    listener->certificate_directory = binding.certificate_directory;
    listener->seen = std::move(*pair);
  }

  auto socket = listen_tcp(binding.address, binding.port.value_or(port));
  if (!socket) return socket.error();
  executor_.log(fmt::format("serving port {} on {}", port, join_host_port(binding.address, local_port(socket->get()))));
  if (service.grpc_health) {
    const auto serving_while_subscribed = [subscribed = subscription.token(), check = std::move(service.grpc_health)](
                                              std::string_view name) { return subscribed.active() && check(name); };
    listener->grpc = options_.grpc_health(reactor_, executor_, socket->release(), serving_while_subscribed);
  } else {
    const auto http = std::make_shared<const HttpService>(HttpService{subscription.token(), std::move(service.http)});
    listener->http.emplace(reactor_, std::move(*socket), std::move(serving), [this, http](auto exchange) {
      if (!http->handle) return exchange->abort();
      executor_.spawn(answer_exchange(http, std::move(exchange)));
    });
  }
  listeners_.push_back(std::move(listener));
  return subscription;
}

void RealPorts::tend() {
  listeners_.remove_if([](const auto& listener) { return !listener->subscribed.active(); });
  for (const auto& listener : listeners_) {
    if (!listener->certificate_directory.empty()) renew_certificate(*listener);
  }
  next_tending_ = executor_.after(1s, Wait::Periodic, [this] { tend(); });
}

/// While the files are missing or do not match, as in the middle of a renewal, the old certificate is served.
void RealPorts::renew_certificate(Listener& listener) {
  auto pair = read_key_pair(listener.certificate_directory);
  if (!pair || !listener.http) return;
  if (pair->certificate == listener.seen.certificate && pair->key == listener.seen.key) return;
  listener.seen = std::move(*pair);
  auto context = tls::Context::for_server({.identity = listener.seen});
  if (!context) return executor_.log("keeping the old certificate: " + context.error().message);
  listener.http->use_tls(std::move(*context));
  executor_.log("serving the new certificate in " + listener.certificate_directory);
}

}  // namespace fauxlet::wire
