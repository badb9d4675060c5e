#include "fakes/runtime/sandbox/calls/sockets.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/syscall.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <utility>

#include "src/wire/io/sockets.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

class IpAddress {
 public:
  /// From an argument and the next, which is its size. None for another family.
  static std::optional<IpAddress> of(const SystemCall& call, std::size_t index) {
    return at(call, call.argument(index), static_cast<socklen_t>(call.integer(index + 1)));
  }

  /// From the first message of `sendmsg` or `sendmmsg`.
  static std::optional<IpAddress> of_message(const SystemCall& call) {
    msghdr message{};
    if (!call.read(1, &message, sizeof message)) return std::nullopt;
    return at(call, reinterpret_cast<std::uintptr_t>(message.msg_name), message.msg_namelen);
  }

  static std::optional<IpAddress> at(const SystemCall& call, std::uint64_t place, socklen_t size) {
    IpAddress address;
    address.size_ = std::min<socklen_t>(size, sizeof(sockaddr_in6));
    if (address.size_ < sizeof(sockaddr_in) || !call.read_at(place, &address.bytes_, address.size_))
      return std::nullopt;
    if (address.bytes_.sin6_family != AF_INET && address.bytes_.sin6_family != AF_INET6) return std::nullopt;
    return address;
  }

  const sockaddr* data() const { return reinterpret_cast<const sockaddr*>(&bytes_); }
  socklen_t size() const { return size_; }
  int port() const { return ntohs(bytes_.sin6_port); }

  /// Empty for an address of IPv6 that stands for none of IPv4.
  std::string ipv4() {
    if (bytes_.sin6_family == AF_INET6 && !IN6_IS_ADDR_V4MAPPED(&bytes_.sin6_addr)) return "";
    std::array<char, INET_ADDRSTRLEN> text{};
    return inet_ntop(AF_INET, ipv4_bytes(), text.data(), text.size());
  }

  void aim_at(const Route& route) {
    inet_pton(AF_INET, route.address.c_str(), ipv4_bytes());
    bytes_.sin6_port = htons(static_cast<std::uint16_t>(route.port));
  }

 private:
  void* ipv4_bytes() { return bytes_.sin6_family == AF_INET ? &bytes_.sin6_flowinfo : &bytes_.sin6_addr.s6_addr32[3]; }

  /// An address of IPv4 has its family and port in the same places, and its bytes where the flow label is.
  sockaddr_in6 bytes_{};
  socklen_t size_ = 0;
};

template <class Value = int>
Value option_of(const wire::Descriptor& socket, int name) {
  Value value{};
  socklen_t size = sizeof value;
  getsockopt(socket.get(), SOL_SOCKET, name, &value, &size);
  return value;
}

bool is_tcp(const wire::Descriptor& socket) {
  const int protocol = option_of(socket, SO_PROTOCOL);
  return protocol == IPPROTO_TCP || protocol == IPPROTO_MPTCP;
}

Answer answer_bind(const SystemCall& call, const BindWatcher& watcher) {
  const std::optional<IpAddress> address = IpAddress::of(call, 1);
  if (!address || address->port() == 0) return std::nullopt;
  const wire::Descriptor socket = call.descriptor(0);
  if (!is_tcp(socket)) return std::nullopt;
  // A signal makes a call begin again, even if it has been carried out.
  if (wire::local_port(socket.get()) == address->port()) return 0;

  int number = EADDRINUSE;
  if (!watcher.is_taken(address->port()))
    number = bind(socket.get(), address->data(), address->size()) == 0 ? 0 : errno;
  if (number == 0 || number == EADDRINUSE) watcher.on_bind(address->port(), number == 0);
  return -number;
}

/// Those that clients set before they connect.
void copy_options(const wire::Descriptor& from, const wire::Descriptor& to) {
  constexpr std::array<std::pair<int, int>, 6> kOptions{{{SOL_SOCKET, SO_KEEPALIVE},
                                                         {SOL_SOCKET, SO_LINGER},
                                                         {SOL_SOCKET, SO_RCVTIMEO},
                                                         {SOL_SOCKET, SO_SNDTIMEO},
                                                         {IPPROTO_TCP, TCP_NODELAY},
                                                         {IPPROTO_TCP, TCP_CONGESTION}}};
  for (const auto& [level, name] : kOptions) {
    std::array<char, sizeof(timeval)> value{};
    socklen_t size = value.size();
    if (getsockopt(from.get(), level, name, value.data(), &size) == 0)
      setsockopt(to.get(), level, name, value.data(), size);
  }
}

bool is_connected_or_connecting(const wire::Descriptor& socket) {
  tcp_info info{};
  socklen_t size = sizeof info;
  return getsockopt(socket.get(), IPPROTO_TCP, TCP_INFO, &info, &size) == 0 && info.tcpi_state != TCP_CLOSE;
}

/// Returns 0 or an errno. No wire lies between the two ends, so the outcome is nearly always known at once.
int connect_now(const wire::Descriptor& socket, const IpAddress& address) {
  if (connect(socket.get(), address.data(), address.size()) == 0) return 0;
  pollfd settled{socket.get(), POLLOUT, 0};
  if (errno != EINPROGRESS) return errno;
  return poll(&settled, 1, 0) > 0 ? option_of(socket, SO_ERROR) : EINPROGRESS;
}

/// Only `connect` is carried out here; the kernel sends on the new socket.
Answer exchange_socket(const SystemCall& call, std::optional<IpAddress> address, bool connects, const Router& router) {
  const std::string host = address ? address->ipv4() : "";
  if (host.empty() || host.starts_with("127.")) return std::nullopt;
  const wire::Descriptor old = call.descriptor(0);
  const std::optional<Route> route = router(host, address->port(), is_tcp(old));
  if (!route || is_connected_or_connecting(old)) return std::nullopt;
  if (route->from == nullptr) return -route->refusal;
  // The peer's answers to earlier datagrams come to the socket that sent them.
  if (!connects && route->from->holds(old)) return std::nullopt;

  const auto fresh =
      route->from->socket(option_of(old, SO_TYPE), option_of(old, SO_DOMAIN), option_of(old, SO_PROTOCOL));
  if (!fresh) return -ENETUNREACH;
  copy_options(old, *fresh);
  address->aim_at(*route);
  const int outcome = connects ? connect_now(*fresh, *address) : 0;
  if (outcome != 0 && outcome != EINPROGRESS) return outcome == ENETUNREACH ? -route->refusal : -outcome;

  const int flags = fcntl(old.get(), F_GETFL);
  fcntl(fresh->get(), F_SETFL, flags);
  const auto open_flags = ProcFields(call.proc_file(fmt::format("fdinfo/{}", call.integer(0)))).number("flags");
  if (const int given = call.give(*fresh, (open_flags & O_CLOEXEC) != 0, call.integer(0)); given < 0) return given;
  // On a socket that is connecting, the kernel's own `connect` waits for the outcome.
  if (!connects || (outcome == EINPROGRESS && (flags & O_NONBLOCK) == 0)) return std::nullopt;
  return -outcome;
}

}  // namespace

CallHandler watch_binds(BindWatcher watcher) {
  return {SYS_bind, [watcher = std::move(watcher)](const SystemCall& call) { return answer_bind(call, watcher); }};
}

CallHandlers lead_into_cluster(const Router& router) {
  const auto connect = [router](const SystemCall& call) {
    return exchange_socket(call, IpAddress::of(call, 1), true, router);
  };
  const auto send = [router](const SystemCall& call) {
    return exchange_socket(call, IpAddress::of(call, 4), false, router);
  };
  const auto send_message = [router](const SystemCall& call) {
    return exchange_socket(call, IpAddress::of_message(call), false, router);
  };
  const CallCondition has_address{.index = 5, .value = ~0U};
  return {{SYS_connect, connect},
          {SYS_sendto, send, has_address},
          {SYS_sendmsg, send_message},
          {SYS_sendmmsg, send_message}};
}

}  // namespace fauxlet::fakes::runtime::sandbox
