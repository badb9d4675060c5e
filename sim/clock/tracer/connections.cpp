#include "sim/clock/tracer/connections.hpp"

#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <filesystem>

#include "fauxlet/core/text.hpp"
#include "src/wire/io/sockets.hpp"

namespace fauxlet::sim::tracer {
namespace {

template <class T>
T socket_option(int socket, int name) {
  T value{};
  socklen_t size = sizeof value;
  ::getsockopt(socket, SOL_SOCKET, name, &value, &size);
  return value;
}

std::uint64_t network_of(int socket) { return socket_option<std::uint64_t>(socket, SO_NETNS_COOKIE); }

bool is_internet(int socket) {
  const int family = socket_option<int>(socket, SO_DOMAIN);
  return family == AF_INET || family == AF_INET6;
}

bool listens(int socket) { return socket_option<int>(socket, SO_ACCEPTCONN) != 0; }

bool is_connecting(int socket) {
  std::uint8_t state = 0;
  socklen_t size = sizeof state;
  return ::getsockopt(socket, IPPROTO_TCP, TCP_INFO, &state, &size) == 0 && state == TCP_SYN_SENT;
}

struct Peer {
  std::string host;
  int port = 0;
};

/// Unlike getpeername, this also answers while the socket is connecting.
std::optional<Peer> peer_of(int socket) {
  sockaddr_in6 address{};
  socklen_t size = socket_option<int>(socket, SO_DOMAIN) == AF_INET ? sizeof(sockaddr_in) : sizeof address;
  std::array<char, NI_MAXHOST> host{};
  if (::getsockopt(socket, SOL_SOCKET, SO_PEERNAME, &address, &size) != 0 ||
      ::getnameinfo(reinterpret_cast<sockaddr*>(&address), size, host.data(), host.size(), nullptr, 0,
                    NI_NUMERICHOST) != 0) {
    return std::nullopt;
  }
  return Peer{host.data(), ntohs(address.sin6_port)};
}

bool is_loopback(const std::string& host) {
  return host.starts_with("127.") || host.starts_with("::ffff:127.") || host == "::1";
}

}  // namespace

void send_without_timers(int socket) {
  if (!is_internet(socket)) return;
  const int on = 1;
  ::setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  // BBR, the default of some machines, paces its packets. Reno does not, and is always allowed.
  constexpr std::string_view kUnpaced = "reno";
  ::setsockopt(socket, IPPROTO_TCP, TCP_CONGESTION, kUnpaced.data(), kUnpaced.size());
  // A segment of the loopback device can outgrow the peer's open window, and then waits 200 ms for a probe.
  const int segment = 16'000;
  ::setsockopt(socket, IPPROTO_TCP, TCP_MAXSEG, &segment, sizeof segment);
}

Connections::Connections(std::function<bool(pid_t)> is_traced)
    : is_traced_(std::move(is_traced)),
      own_network_(network_of(wire::Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0)).get())) {}

void Connections::add(pid_t process, int descriptor) {
  const wire::Descriptor socket = descriptor_of(process, descriptor);
  send_without_timers(socket.get());
  sockets_.push_back({.process = process, .descriptor = descriptor, .target = target_of(process, descriptor)});
}

void Connections::note_work(pid_t process) {
  for (Socket& socket : sockets_) socket.examined = socket.examined && socket.process != process;
}

void Connections::forget(pid_t process) {
  sockets_.remove_if([process](const Socket& socket) { return socket.process == process; });
}

std::string Connections::find_foreign() {
  // A listener is older than the connections to it, and so is examined first.
  sockets_.remove_if([this](Socket& socket) { return !std::exchange(socket.examined, true) && !examine(socket); });
  for (const Socket& socket : sockets_) {
    if (!socket.foreign.empty()) return socket.foreign;
    if (!socket.examined) return name_of(socket.process) + " waited for a connection";
  }
  return "";
}

bool Connections::examine(Socket& socket) {
  if (target_of(socket.process, socket.descriptor) != socket.target) return false;
  if (!socket.foreign.empty()) return true;
  const wire::Descriptor copy = descriptor_of(socket.process, socket.descriptor);
  if (listens(copy.get())) {
    if (is_internet(copy.get()) && network_of(copy.get()) == own_network_)
      served_ports_.insert(wire::local_port(copy.get()));
    return false;
  }

  // The kernel repeats a lost first packet in real time, as on a link that has only just come up.
  if (is_connecting(copy.get())) {
    socket.examined = false;
    return true;
  }
  // A container's network leads nowhere else.
  if (network_of(copy.get()) != own_network_) return is_internet(copy.get()) && !peer_of(copy.get());

  std::string other;
  if (is_internet(copy.get())) {
    const std::optional<Peer> peer = peer_of(copy.get());
    if (!peer) return true;
    if (is_loopback(peer->host) && is_served_here(peer->port)) return false;
    other = wire::join_host_port(peer->host, peer->port);
  } else {
    if (socket_option<int>(copy.get(), SO_DOMAIN) != AF_UNIX) return false;
    sockaddr_un address{};
    socklen_t size = sizeof address - 1;
    if (::getpeername(copy.get(), reinterpret_cast<sockaddr*>(&address), &size) != 0) return true;
    const pid_t peer = socket_option<ucred>(copy.get(), SO_PEERCRED).pid;
    if (peer == ::getpid() || is_traced_(peer) || socket_option<int>(copy.get(), SO_TYPE) == SOCK_DGRAM) return false;
    other = address.sun_path[0] != '\0' ? &address.sun_path[0] : "an abstract socket";
  }
  socket.foreign = fmt::format("{} was connected to {}", name_of(socket.process), other);
  return true;
}

bool Connections::is_served_here(int port) {
  if (served_ports_.contains(port)) return true;
  std::error_code unreadable;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", unreadable)) {
    const int own = static_cast<int>(parse_integer(entry.path().filename().string()).value_or(-1));
    if (listens(own) && is_internet(own) && network_of(own) == own_network_)
      served_ports_.insert(wire::local_port(own));
  }
  return served_ports_.contains(port);
}

}  // namespace fauxlet::sim::tracer
