#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "fakes/apiserver/http/containers.hpp"
#include "fakes/apiserver/http/streams/upgrade.hpp"
#include "fakes/apiserver/refusals.hpp"
#include "fauxlet/core/text.hpp"
#include "src/wire/http/spdy.hpp"
#include "src/wire/io/sockets.hpp"
#include "src/wire/io/stream.hpp"

namespace fauxlet::fakes::apiserver::http {

namespace {

constexpr std::string_view kForwardingOverSpdy = "portforward.k8s.io";
/// SPDY's bytes as the messages of a WebSocket, which kubectl tries first.
constexpr std::string_view kTunnelledSpdy = "SPDY/3.1+portforward.k8s.io";
/// One connection to each port of the query, on two numbered channels.
constexpr std::string_view kForwardingOverChannels = "v4.channel.k8s.io";
constexpr std::size_t kMostChannelPorts = 128;

std::optional<int> port_number(std::string_view text) {
  const std::int64_t port = parse_integer(text).value_or(0);
  return port > 0 && port <= UINT16_MAX ? std::optional(static_cast<int>(port)) : std::nullopt;
}

/// Joins a client's connection to ports of a pod. The connection's handlers own it.
class PortForwarder {
 public:
  static void serve(const Visit& visit, const kube::Pod& pod, const Upgrade& upgrade, const std::vector<int>& ports) {
    const auto self = std::make_shared<PortForwarder>(visit, pod);
    upgrade.accept(*visit.exchange, {[self](std::string_view bytes) { self->receive(bytes); }});
    visit.exchange->on_drained([self] {
      for (auto& [data, tunnel] : self->tunnels_) {
        if (tunnel.socket) tunnel.socket->resume();
      }
    });
    if (upgrade.protocol != kForwardingOverChannels) return self->speak_spdy();
    Id channel = 0;
    for (const int port : ports) {
      // Each channel first tells its port.
      const std::string bytes{static_cast<char>(port % 256), static_cast<char>(port / 256)};
      for (const Id each : {channel, channel + 1}) self->send(each, bytes);
      self->tunnels_[channel] = {.errors = channel + 1, .port = port};
      channel += 2;
    }
    for (Id data = 0; data < channel; data += 2) self->open(data);
  }

  PortForwarder(const Visit& visit, kube::Pod pod)
      : exchange_(visit.exchange), nodes_(visit.front.nodes), pod_(std::move(pod)) {}

 private:
  /// A stream of SPDY, or a channel.
  using Id = wire::http::spdy::StreamId;

  /// One connection to a port, under the ID of its data.
  struct Tunnel {
    Id errors = 0;
    int port = 0;
    wire::Handle connecting;
    std::unique_ptr<wire::Stream> socket;
    /// What the client has done before the socket is connected.
    std::string early_bytes;
    bool client_ended = false;

    std::size_t waiting() const { return socket ? socket->unsent() : early_bytes.size(); }
  };

  void speak_spdy() {
    spdy_.emplace(wire::http::spdy::Session::Handlers{
        [this](std::string_view bytes) { exchange_->write(bytes); }, std::bind_front(&PortForwarder::pair_up, this),
        std::bind_front(&PortForwarder::pass_on, this), std::bind_front(&PortForwarder::end_input, this)});
  }

  void pair_up(Id stream, const wire::http::Headers& headers) {
    const bool is_data = headers.get("streamType") == "data";
    const auto [other, is_first] = unpaired_.try_emplace(std::string(headers.get("requestID")), stream);
    if (is_first) return;
    const Id data = is_data ? stream : other->second;
    tunnels_[data] = {.errors = is_data ? other->second : stream, .port = port_number(headers.get("port")).value_or(0)};
    unpaired_.erase(other);
    open(data);
  }

  void open(Id data) {
    Tunnel& tunnel = tunnels_.at(data);
    Result<wire::Descriptor> socket = nodes_.forward(pod_, tunnel.port);
    if (!socket) return close(data, socket.error());
    tunnel.connecting =
        wire::await_connection(*nodes_.reactor, *std::move(socket), fmt::format("tcp4 127.0.0.1:{}", tunnel.port),
                               std::bind_front(&PortForwarder::on_connected, this, data));
  }

  void on_connected(Id data, Result<wire::Descriptor> socket) {
    if (!socket) return close(data, socket.error());
    Tunnel& tunnel = tunnels_.at(data);
    const auto on_data = [this, data, &tunnel](std::string_view bytes) {
      send(data, bytes);
      if (exchange_->unsent() > kMostWaitingBytes) tunnel.socket->pause();
    };
    tunnel.socket = std::make_unique<wire::Stream>(
        *nodes_.reactor, *std::move(socket),
        wire::Stream::Handlers{on_data, [this, data](const Result<>& /*how*/) { close(data, {}); },
                               [this] { pace_client(); }});
    tunnel.socket->write(std::exchange(tunnel.early_bytes, {}));
    if (tunnel.client_ended) tunnel.socket->end();
  }

  void receive(std::string_view bytes) {
    if (spdy_) {
      if (!spdy_->receive(bytes)) exchange_->abort();
    } else if (!bytes.empty()) {
      pass_on(static_cast<unsigned char>(bytes.front()), bytes.substr(1));
    }
  }

  void pass_on(Id data, std::string_view bytes) {
    const auto found = tunnels_.find(data);
    if (found == tunnels_.end()) return;
    Tunnel& tunnel = found->second;
    if (tunnel.socket) {
      tunnel.socket->write(bytes);
    } else {
      tunnel.early_bytes += bytes;
    }
    if (tunnel.waiting() > kMostWaitingBytes) exchange_->hold_input(true);
  }

  void end_input(Id data, bool reset) {
    const auto found = tunnels_.find(data);
    if (found == tunnels_.end()) return;
    if (reset) return close(data, {});
    found->second.client_ended = true;
    if (found->second.socket) found->second.socket->end();
  }

  void pace_client() {
    exchange_->hold_input(
        std::ranges::any_of(tunnels_, [](const auto& each) { return each.second.waiting() > kMostWaitingBytes; }));
  }

  void send(Id id, std::string_view bytes) {
    if (spdy_) return spdy_->write(id, bytes);
    exchange_->write(std::string(1, static_cast<char>(id)).append(bytes));
  }

  void close(Id data, const Result<>& how) {
    const auto closed = tunnels_.extract(data);
    const Tunnel& tunnel = closed.mapped();
    if (!how) {
      send(tunnel.errors, fmt::format("error forwarding port {} to pod {}, uid {}: {}", tunnel.port, pod_.name(),
                                      pod_.uid(), how.error().message));
    }
    pace_client();
    if (spdy_) {
      for (const Id stream : {data, tunnel.errors}) spdy_->finish(stream);
    } else if (tunnels_.empty()) {
      exchange_->end();
    }
  }

  std::shared_ptr<wire::http::Exchange> exchange_;
  Nodes nodes_;
  kube::Pod pod_;
  std::optional<wire::http::spdy::Session> spdy_;
  /// The first stream of each request whose second has not come.
  std::map<std::string, Id> unpaired_;
  std::map<Id, Tunnel> tunnels_;
};

kube::ApiResult<std::vector<int>> ports_of_query(const Visit& visit) {
  std::vector<int> ports;
  for (const std::string& text : split(join(visit.query().all("ports"), ","), ',')) {
    const std::optional<int> port = port_number(text);
    if (!port) return refusal::bad_request(fmt::format("unable to parse {} as a port", quote(text)));
    ports.push_back(*port);
  }
  if (!ports.empty() && ports.size() <= kMostChannelPorts) return ports;
  return refusal::bad_request(fmt::format("the query parameter \"ports\" must name 1 to {} ports", kMostChannelPorts));
}

}  // namespace

kube::ApiResult<> serve_port_forward(Visit& visit, const kube::Pod& pod) {
  if (auto assigned = check_assigned(pod); !assigned) return assigned;
  const auto upgrade = Upgrade::negotiate(visit, {kTunnelledSpdy, kForwardingOverChannels}, {kForwardingOverSpdy});
  if (!upgrade) return upgrade.error();
  if (!visit.front.nodes.forward) return refusal::not_modelled(visit.front.backend.platform, "pods/portforward");
  const auto ports = upgrade->protocol == kForwardingOverChannels ? ports_of_query(visit) : std::vector<int>();
  if (!ports) return ports.error();
  PortForwarder::serve(visit, pod, *upgrade, *ports);
  return {};
}

}  // namespace fauxlet::fakes::apiserver::http
