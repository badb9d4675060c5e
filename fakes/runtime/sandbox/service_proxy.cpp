#include "fakes/runtime/sandbox/service_proxy.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>
#include <sys/socket.h>

#include <array>
#include <utility>

#include "fakes/platform/finding_kinds.hpp"
#include "fakes/platform/outside.hpp"
#include "fakes/runtime/endpoints.hpp"
#include "fakes/runtime/sandbox/blueprint.hpp"
#include "fakes/runtime/sandbox/dns.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

constexpr std::uint16_t kDnsPort = 53;
constexpr std::string_view kServiceDomain = ".svc.cluster.local";

}  // namespace

ServiceProxy::ServiceProxy(Platform& platform, const RealNetwork& hub)
    : platform_(platform),
      reactor_(platform.outside()->reactor()),
      hub_(hub),
      component_(platform.launch(
          {.name = "kube-proxy", .user = kube::User::privileged("system:kube-proxy"), .agent = "kube-proxy"})),
      caches_(component_->executor(), component_->api()),
      services_(caches_.of(kube::kServices)),
      pods_(caches_.of(kube::kPods)) {
  services_.on_change([this](const kube::Object& before, const kube::Object& after) { follow(before, after); });
}

void ServiceProxy::follow(const kube::Object& before, const kube::Object& after) {
  if (before.spec() == after.spec()) return;
  const kube::Key key = after ? after.key() : before.key();
  listeners_.erase(key);
  const std::string& address = after.spec()["clusterIP"].str();
  if (!wire::is_ip_address(address) || key == kube::Key{"default", "kubernetes"}) return;
  for (const Json& entry : after.spec()["ports"].items()) {
    const int port = static_cast<int>(entry["port"].integer());
    auto listener = entry["protocol"] == "TCP" ? hub_.listen(address, port) : Error{"only TCP is passed on"};
    if (!listener) {
      platform_.record(Noticed{&kNoEffect, fmt::format("Outside programs cannot reach port {} of the Service {}: {}.",
                                                       port, key.str(), listener.error().message)});
      continue;
    }
    listeners_[key].push_back(wire::accept_connections(
        reactor_, std::move(*listener),
        [this, key, port](wire::Descriptor client) { pass_on(key, port, std::move(client)); }));
  }
}

void ServiceProxy::pass_on(const kube::Key& service, int port, wire::Descriptor client) {
  const std::vector<Endpoint> endpoints = endpoints_of(services_.get(service), port, pods_.in_namespace(service.ns));
  if (endpoints.empty()) return;
  const Endpoint& chosen = endpoints[connections_++ % endpoints.size()];
  auto server = hub_.connect(chosen.pod.status()["podIP"].str(), chosen.port);
  if (!server) return;
  const auto relay = relays_.emplace(relays_.end());
  relay->emplace(reactor_, std::move(client), std::move(*server), [this, relay] { relays_.erase(relay); });
}

Result<> ServiceProxy::serve_names() {
  auto made = hub_.socket(SOCK_DGRAM);
  if (!made) return made.error();
  name_socket_ = std::move(*made);
  const sockaddr_in address{AF_INET, htons(kDnsPort), {inet_addr(kNameServer)}, {}};
  if (bind(name_socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    return wire::system_error("serve the cluster's names");
  queried_ = reactor_.on_readable(name_socket_.get(), [this] { answer_query(); });
  return {};
}

void ServiceProxy::answer_query() {
  std::array<char, 1500> query{};
  sockaddr sender{};
  socklen_t size = sizeof sender;
  const ssize_t length = recvfrom(name_socket_.get(), query.data(), query.size(), 0, &sender, &size);
  if (length <= 0) return;
  const std::string answer = answer_dns_query({query.data(), static_cast<std::size_t>(length)},
                                              [this](const std::string& name) { return addresses_of(name); });
  if (!answer.empty()) sendto(name_socket_.get(), answer.data(), answer.size(), 0, &sender, size);
}

std::optional<std::vector<std::string>> ServiceProxy::addresses_of(const std::string& name) const {
  if (!name.ends_with(kServiceDomain)) return std::nullopt;
  const std::vector<std::string> labels = split(name.substr(0, name.size() - kServiceDomain.size()), '.');
  const kube::Object service = labels.size() == 2 ? services_.get({labels[1], labels[0]}) : kube::Object();
  const std::string& address = service.spec()["clusterIP"].str();
  if (address.empty()) return std::nullopt;
  if (address != "None") return std::vector{address};
  std::vector<std::string> addresses;
  for (const kube::Pod& pod : pods_behind(service, pods_.in_namespace(service.ns())))
    addresses.push_back(pod.status()["podIP"].str());
  return addresses;
}

}  // namespace fauxlet::fakes::runtime::sandbox
