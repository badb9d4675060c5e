#include "sim/live/real_world.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "fauxlet/core/text.hpp"
#include "sim/clock/virtual_pace.hpp"
#include "sim/clock/wall_pace.hpp"
#include "sim/live/node_access.hpp"
#include "sim/world/cluster.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::sim {
namespace {

bool is_every_address(const std::string& address) { return address == "0.0.0.0" || address == "::"; }

}  // namespace

RealWorld::RealWorld(LiveSpec spec) : spec_(std::move(spec)) {
  if (spec_.clock != Clock::Wall) {
    // Every run begins at a whole second, so that a seed meets the same roundings again.
    const Time start = std::chrono::ceil<std::chrono::seconds>(std::chrono::system_clock::now());
    auto programs = trace_programs(start);
    if (programs) {
      pace_ = std::make_unique<VirtualPace>(reactor_, *std::move(programs), start);
    } else {
      clock_refusal_ = programs.error().message;
    }
  }
  if (!pace_) pace_ = std::make_unique<WallPace>(reactor_);
}

Result<std::string> RealWorld::folder() {
  if (!folder_) {
    auto made = PrivateFolder::make();
    if (!made) return made.error();
    folder_ = *std::move(made);
  }
  return folder_->path();
}

const wire::tls::KeyPair& RealWorld::authority() {
  if (!authority_) {
    auto made = wire::tls::make_authority("fauxlet-ca");
    if (!made) throw std::runtime_error(made.error().message);
    authority_ = *std::move(made);
  }
  return *authority_;
}

void RealWorld::attach(Cluster& cluster) {
  cluster_ = &cluster;
  network_.emplace(cluster);
  front_.emplace(cluster.world().api_server());
  front_->set_nodes(node_access(cluster, *network_, reactor()));
}

void RealWorld::withdraw() {
  users_server_.reset();
  front_.reset();
  network_.reset();
  cluster_ = nullptr;
}

Task<Result<HttpResponse>> RealWorld::post_review(Executor& caller, WebhookServer server, HttpRequest request,
                                                  Duration limit) {
  const Subscription waiting = keep_busy();
  // A server outside the pods may not be on the virtual clock.
  Subscription held;
  if (!server.dial)
    held = pace_->hold("the webhook at " + wire::join_host_port(server.host, server.port) + " was called");
  co_return co_await webhooks_.post(caller, server, request, limit);
}

Result<std::shared_ptr<wire::tls::Context>> RealWorld::server_tls() {
  if (tls_) return tls_;
  std::vector<std::string> hosts = {"localhost",
                                    "127.0.0.1",
                                    "::1",
                                    "kubernetes",
                                    "kubernetes.default",
                                    "kubernetes.default.svc",
                                    "kubernetes.default.svc.cluster.local"};
  const kube::Object service = cluster_->objects().peek(kube::kServices, {"default", "kubernetes"});
  for (const std::string& address : {service.spec()["clusterIP"].str(), spec_.address}) {
    if (wire::is_ip_address(address) && std::ranges::find(hosts, address) == hosts.end()) hosts.push_back(address);
  }
  const auto identity = wire::tls::issue(authority(), {.subject = {.common_name = "kube-apiserver"}, .hosts = hosts});
  if (!identity) return identity.error();
  auto context = wire::tls::Context::for_server({.identity = *identity});
  if (context) tls_ = *context;
  return context;
}

Result<std::shared_ptr<wire::http::Server>> RealWorld::start_server(wire::Descriptor listener, bool for_users) {
  const auto tls = server_tls();
  if (!tls) return tls.error();
  const auto handle = [this, for_users](std::shared_ptr<wire::http::Exchange> exchange) {
    if (!front_) return;
    // Leader election goes on for ever.
    if (const wire::http::Request& request = exchange->request(); !contains(request.target, "/leases"))
      request.method == "GET" ? pace_->note_reading() : note_activity();
    if (for_users) ++requests_from_users_;
    if (!for_users) pace_->note_controller();
    front_->handle(std::move(exchange));
  };
  const wire::http::ServerOptions options{.tls = *tls, .refusal = &fakes::apiserver::http::Front::word_refusal};
  return std::make_shared<wire::http::Server>(reactor_, std::move(listener), options, handle);
}

Result<std::shared_ptr<void>> RealWorld::serve_api(int listening_descriptor) {
  const auto server = start_server(wire::Descriptor(listening_descriptor), false);
  if (!server) return server.error();
  return std::shared_ptr<void>(*server);
}

Result<Access> RealWorld::access() {
  if (!users_server_) {
    wire::raise_descriptor_limit();
    Result<wire::Descriptor> listener = wire::listen_tcp(spec_.address, spec_.port);
    if (!listener) return listener.error();
    const auto server = start_server(*std::move(listener), true);
    if (!server) return server.error();
    users_server_ = *server;
  }
  Access access{.authority = ca_pem(), .token = admin_token()};
  std::string host = spec_.address;
  if (is_every_address(host)) {
    host = host == "::" ? "::1" : "127.0.0.1";
    // Whoever reaches it from elsewhere then only has to change the address.
    access.server_name = "kubernetes";
  }
  access.server = "https://" + wire::join_host_port(host, users_server_->port());
  return access;
}

Result<std::string> RealWorld::kubeconfig() {
  const Result<Access> way_in = access();
  if (!way_in) return way_in.error();
  const Result<std::string> own = folder();
  if (!own) return own.error();
  std::string path = *own + "/kubeconfig";
  // What an earlier command has changed in it, such as its namespace, stays.
  if (std::error_code unreadable; std::filesystem::exists(path, unreadable)) return path;
  if (const Result<> written = write_kubeconfig(path, *way_in); !written) return written.error();
  return path;
}

Result<std::string> RealWorld::token_for(const kube::Object& pod, const std::string& container) {
  const auto sender =
      fakes::ComponentId::of_container(pod.key(), container.empty() ? cluster_->first_program_in(pod) : container);
  const std::string& account = pod.spec()["serviceAccountName"].str();
  const kube::ApiResult<std::string> token =
      front_->tokens().issue({.account = {pod.ns(), account.empty() ? "default" : account},
                              .bound_kind = "Pod",
                              .bound_name = pod.name(),
                              .bound_uid = pod.uid(),
                              .route = cluster_->world().route_for(sender)});
  if (!token) return Error{token.error().message};
  return *token;
}

}  // namespace fauxlet::sim
