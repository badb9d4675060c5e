#include "sim/envtest/stand_ins.hpp"

#include <fmt/format.h>

#include <csignal>
#include <cstdio>
#include <set>
#include <stdexcept>
#include <utility>
#include <variant>

#include "fauxlet/core/text.hpp"
#include "fauxlet/core/yaml.hpp"
#include "reports/safe_text.hpp"
#include "sim/input/files.hpp"
#include "sim/live/webhook_caller.hpp"
#include "sim/world/webhook_route.hpp"
#include "src/wire/http/url.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/io/wall_executor.hpp"

namespace fauxlet::sim {
namespace {

using fakes::apiserver::ApiServer;
using fakes::apiserver::WebhookAddress;
using fakes::apiserver::http::Front;

constexpr std::string_view kBindingForEveryone = R"(
metadata: {name: "system:always-allow"}
roleRef: {kind: ClusterRole, name: cluster-admin}
subjects: [{kind: Group, name: "system:authenticated"}, {kind: Group, name: "system:unauthenticated"}]
)";

/// Notes SIGINT and SIGTERM from its making on.
class StopSignals {
 public:
  explicit StopSignals(wire::Reactor& reactor) : reactor_(reactor) {
    for (const int number : {SIGINT, SIGTERM}) handles_.push_back(reactor.on_signal(number, [this] { heard_ = true; }));
  }

  void serve_until_heard() const {
    while (!heard_) reactor_.poll(1h);
  }

 private:
  wire::Reactor& reactor_;
  std::vector<wire::Handle> handles_;
  bool heard_ = false;
};

/// All that an API server needs when there is no cluster around it.
class BarePlatform final : public fakes::Platform {
 public:
  BarePlatform(wire::Reactor& reactor, const fakes::Features& features)
      : features_(features), executor_(reactor, nullptr) {}

  const fakes::Features& features() const override { return features_; }
  wire::WallExecutor& executor() override { return executor_; }
  std::unique_ptr<fakes::Component> launch(fakes::ComponentSpec /*spec*/) override {
    throw std::logic_error("an API server launches nothing");
  }
  Duration transit_time() override { return {}; }
  fakes::NodeFaults& faults() override { throw std::logic_error("there are no nodes"); }
  std::uint64_t next_id() override { return ++last_id_; }

  void record(fakes::Record record) override {
    if (const auto* gap = std::get_if<fakes::NotModelled>(&record)) warn(gap->what);
    if (const auto* note = std::get_if<fakes::Noticed>(&record)) warn(note->what);
  }

 private:
  void warn(const std::string& what) {
    // Nobody may be reading any more, which must not stop the server.
    if (told_.insert(what).second)
      static_cast<void>(std::fputs(("fauxlet: warning: " + reports::printable(what) + "\n").c_str(), stderr));
  }

  fakes::Features features_;
  wire::WallExecutor executor_;
  std::uint64_t last_id_ = 0;
  std::set<std::string> told_;
};

Task<Result<Json>> find_no_endpoint(std::string service) {
  co_return Error{"no endpoints available for service " + quote(service)};
}

Task<> create_at_start(ApiServer& server, kube::Request request) {
  const kube::User itself = kube::User::privileged("system:apiserver");
  const kube::ApiResult<kube::Response> created = co_await server.handle(request, itself);
  if (!created) throw std::logic_error(created.error().message);
}

Result<std::string> read_if_named(const std::string& path) { return path.empty() ? std::string() : read_file(path); }

}  // namespace

Result<> stand_in_for_etcd(const std::vector<Flag>& flags) {
  std::string urls = "http://127.0.0.1:2379";
  for (const Flag& flag : flags) {
    if (flag.name == "listen-client-urls") urls = flag.value;
  }
  wire::Reactor reactor;
  const StopSignals signals(reactor);
  const wire::http::Handler answer = [](const std::shared_ptr<wire::http::Exchange>& exchange) {
    if (exchange->request().target.starts_with("/health")) return exchange->respond({200, {}, R"({"health":"true"})"});
    exchange->respond({501, {}, "This is fauxlet, standing in for etcd. It holds no data.\n"});
  };
  std::vector<std::unique_ptr<wire::http::Server>> servers;
  for (const std::string& text : split(urls, ',')) {
    const Result<wire::http::Url> url = wire::http::parse_url(text);
    if (!url || !text.starts_with("http://"))
      return Error{fmt::format("fauxlet cannot honour --listen-client-urls={}: it takes http:// URLs", text)};
    Result<wire::Descriptor> listener = wire::listen_tcp(url->host == "localhost" ? "127.0.0.1" : url->host, url->port);
    if (!listener) return listener.error();
    servers.push_back(
        std::make_unique<wire::http::Server>(reactor, *std::move(listener), wire::http::ServerOptions(), answer));
  }
  signals.serve_until_heard();
  return {};
}

Result<> stand_in_for_api_server(const ServerFlags& flags) {
  wire::Reactor reactor;
  const StopSignals signals(reactor);
  WebhookCaller webhooks(reactor);
  BarePlatform platform(reactor, flags.features);
  ApiServer server(platform);
  const ReviewPoster post = [&](WebhookServer to, HttpRequest request, Duration limit) {
    return webhooks.post(platform.executor(), std::move(to), std::move(request), limit);
  };
  server.set_webhook_transport([&](WebhookAddress address, Json review) {
    if (address.url.empty()) return find_no_endpoint(address.service.name);
    return call_webhook_at_url(post, std::move(address), std::move(review));
  });
  ServerFlags alone = flags;
  alone.settings.stands_alone = true;
  Front front(server);
  Result<> outcome = configure_by_flags(server, platform.executor(), alone);
  if (outcome) {
    const auto listening = listen_by_flags(reactor, front, flags);
    if (listening) signals.serve_until_heard();
    if (!listening) outcome = listening.error();
  }
  // The frames of open requests refer to the server and the front.
  platform.executor().shut_down();
  return outcome;
}

Result<> configure_by_flags(ApiServer& server, Executor& executor, const ServerFlags& flags) {
  server.configure(flags.settings);
  const auto create = [&](const kube::Resource& resource, const char* ns, Json body) {
    executor.spawn(create_at_start(server, {.verb = kube::Verb::Create,
                                            .resource = resource,
                                            .key = {ns, ""},
                                            .body = std::move(body),
                                            .field_manager = "kube-apiserver"}));
  };
  if (flags.allows_everyone)
    create(server.find_resource("clusterrolebindings").value(), "", *parse_yaml(kBindingForEveryone));
  const Result<std::string> authority = read_if_named(flags.client_authority_file);
  if (!authority) return authority.error();
  if (authority->empty()) return {};
  // A server that delegates its authentication reads the authority from here.
  Json published = Json::map({{"data", Json::map({{"client-ca-file", *authority}})}});
  create(kube::kConfigMaps, "kube-system",
         published.set_at({"metadata", "name"}, "extension-apiserver-authentication"));
  return {};
}

Result<std::unique_ptr<wire::http::Server>> listen_by_flags(wire::Reactor& reactor, Front& front,
                                                            const ServerFlags& flags) {
  const Result<std::string> certificate = read_if_named(flags.certificate_file);
  const Result<std::string> key = read_if_named(flags.key_file);
  const Result<std::string> authority = read_if_named(flags.client_authority_file);
  for (const Result<std::string>* file : {&certificate, &key, &authority}) {
    if (!*file) return file->error();
  }
  const auto tls = wire::tls::Context::for_server({.identity = {*certificate, *key}, .client_authority = *authority});
  if (!tls) return tls.error();
  wire::raise_descriptor_limit();
  Result<wire::Descriptor> listener = wire::listen_tcp(flags.address, flags.port);
  if (!listener) return listener.error();
  return std::make_unique<wire::http::Server>(
      reactor, *std::move(listener), wire::http::ServerOptions{.tls = *tls, .refusal = &Front::word_refusal},
      [&front](std::shared_ptr<wire::http::Exchange> exchange) { front.handle(std::move(exchange)); });
}

}  // namespace fauxlet::sim
