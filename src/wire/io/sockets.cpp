#include "src/wire/io/sockets.hpp"

#include <arpa/inet.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <deque>
#include <optional>
#include <thread>

namespace fauxlet::wire {

namespace {

// NOLINTBEGIN(cppcoreguidelines-pro-type-reinterpret-cast): the socket calls are made so
struct SocketAddress {
  template <class T = sockaddr>
  T* as() {
    return reinterpret_cast<T*>(&storage);
  }
  int family() const { return storage.ss_family; }

  sockaddr_storage storage{};
  socklen_t length = sizeof(sockaddr_storage);
};
// NOLINTEND(cppcoreguidelines-pro-type-reinterpret-cast)

std::optional<SocketAddress> ip_address(std::string_view text, int port) {
  const std::string terminated(text);
  SocketAddress address;
  if (auto* four = address.as<sockaddr_in>(); ::inet_pton(AF_INET, terminated.c_str(), &four->sin_addr) == 1) {
    four->sin_family = AF_INET;
    four->sin_port = htons(static_cast<std::uint16_t>(port));
    address.length = sizeof(sockaddr_in);
    return address;
  }
  if (auto* six = address.as<sockaddr_in6>(); ::inet_pton(AF_INET6, terminated.c_str(), &six->sin6_addr) == 1) {
    six->sin6_family = AF_INET6;
    six->sin6_port = htons(static_cast<std::uint16_t>(port));
    address.length = sizeof(sockaddr_in6);
    return address;
  }
  return std::nullopt;
}

std::string host_of(const sockaddr* address, socklen_t length) {
  std::array<char, NI_MAXHOST> host{};
  return ::getnameinfo(address, length, host.data(), host.size(), nullptr, 0, NI_NUMERICHOST) == 0 ? host.data() : "";
}

int port_of(SocketAddress& address) {
  if (address.family() == AF_INET) return ntohs(address.as<sockaddr_in>()->sin_port);
  return address.family() == AF_INET6 ? ntohs(address.as<sockaddr_in6>()->sin6_port) : 0;
}

Descriptor stream_socket(int family) {
  return Descriptor(::socket(family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
}

void set_option(const Descriptor& socket, int level, int name, int value) {
  ::setsockopt(socket.get(), level, name, &value, sizeof(value));
}

int get_option(const Descriptor& socket, int name) {
  int value = 0;
  socklen_t length = sizeof(value);
  ::getsockopt(socket.get(), SOL_SOCKET, name, &value, &length);
  return value;
}

/// Small writes go at once, and a peer that vanishes is noticed in about a minute.
void tune_tcp(const Descriptor& socket) {
  set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1);
  set_option(socket, SOL_SOCKET, SO_KEEPALIVE, 1);
  set_option(socket, IPPROTO_TCP, TCP_KEEPIDLE, 30);
  set_option(socket, IPPROTO_TCP, TCP_KEEPINTVL, 10);
  set_option(socket, IPPROTO_TCP, TCP_KEEPCNT, 3);
}

/// Readies `socket`, or a new one, for the address.
Result<SocketAddress> prepare_tcp(const std::string& action, std::string_view host, int port, Descriptor& socket) {
  if (port < 0 || port > 65535) return Error{action + ": invalid port"};
  const auto address = ip_address(host, port);
  if (!address) return Error{action + ": not an IP address"};
  if (!socket) socket = stream_socket(address->family());
  if (!socket) return system_error(action + ": socket");
  make_non_blocking(socket.get());
  tune_tcp(socket);
  return *address;
}

/// A path that is too long is reached through a descriptor of its directory, which `directory` then holds.
Result<SocketAddress> unix_address(const std::string& action, std::string_view path, Descriptor& directory) {
  SocketAddress address;
  auto* local = address.as<sockaddr_un>();
  std::string reachable(path);
  if (reachable.size() >= sizeof(local->sun_path)) {
    const std::size_t slash = reachable.rfind('/');
    if (slash == std::string::npos) return system_error(action, ENAMETOOLONG);
    directory = Descriptor(::open(reachable.substr(0, slash + 1).c_str(), O_PATH | O_DIRECTORY | O_CLOEXEC));
    if (!directory) return system_error(action);
    reachable = fmt::format("/proc/self/fd/{}{}", directory.get(), reachable.substr(slash));
  }
  if (reachable.size() >= sizeof(local->sun_path)) return system_error(action, ENAMETOOLONG);
  local->sun_family = AF_UNIX;
  reachable.copy(static_cast<char*>(local->sun_path), reachable.size());
  address.length = sizeof(sockaddr_un);
  return address;
}

Result<Descriptor> bind_and_listen(const std::string& action, Descriptor socket, SocketAddress address) {
  if (::bind(socket.get(), address.as(), address.length) != 0) return system_error(action + ": bind");
  if (::listen(socket.get(), SOMAXCONN) != 0) return system_error(action + ": listen");
  return socket;
}

/// Blocks.
Result<std::deque<std::string>> resolve(const std::string& host) {
  addrinfo hints{};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* found = nullptr;
  if (const int failure = ::getaddrinfo(host.c_str(), nullptr, &hints, &found); failure != 0) {
    return Error{
        fmt::format("dial tcp: lookup {}: {}", host, failure == EAI_NONAME ? "no such host" : ::gai_strerror(failure))};
  }
  std::deque<std::string> addresses;
  for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
    addresses.push_back(host_of(entry->ai_addr, entry->ai_addrlen));
  }
  ::freeaddrinfo(found);
  return addresses;
}

/// Its handle is its only lasting owner.
struct Dial {
  void try_next() {
    const std::string address = std::move(addresses.front());
    addresses.pop_front();
    auto socket = connect_tcp(address, port);
    if (!socket) {
      wait = reactor.after(0s, [this, error = socket.error()] { settle(error); });
      return;
    }
    wait = await_connection(reactor, std::move(*socket), "tcp " + join_host_port(address, port),
                            [this](Result<Descriptor> connected) { settle(std::move(connected)); });
  }

  void settle(Result<Descriptor> outcome) {
    if (!outcome && !addresses.empty()) return try_next();
    std::exchange(done, nullptr)(std::move(outcome));
  }

  Reactor& reactor;
  int port;
  std::function<void(Result<Descriptor>)> done;
  std::deque<std::string> addresses;
  Handle wait;
};

struct Acceptor : std::enable_shared_from_this<Acceptor> {
  Acceptor(Reactor& its_reactor, Descriptor its_listener, std::function<void(Descriptor)> on_accepted)
      : reactor(its_reactor), listener(std::move(its_listener)), accepted(std::move(on_accepted)) {}

  void watch() {
    wait = reactor.on_readable(listener.get(), [this] { shared_from_this()->accept_some(); });
  }

  void accept_some() {
    constexpr int kInATurn = 64;
    for (int count = 0; count < kInATurn && listener; ++count) {
      Descriptor socket(::accept4(listener.get(), nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC));
      if (!socket) {
        // Out of descriptors, the listener stays readable: rest instead of spinning.
        if (errno != EAGAIN && errno != ECONNABORTED) wait = reactor.after(100ms, [this] { watch(); });
        return;
      }
      tune_tcp(socket);
      accepted(std::move(socket));
    }
  }

  Reactor& reactor;
  Descriptor listener;
  std::function<void(Descriptor)> accepted;
  Handle wait;
};

}  // namespace

Result<Descriptor> listen_tcp(std::string_view address, int port, Descriptor socket) {
  const std::string action = "listen tcp " + join_host_port(address, port);
  if (address.empty()) {
    if (!socket) socket = stream_socket(AF_INET6);
    address = socket && get_option(socket, SO_DOMAIN) == AF_INET6 ? "::" : "0.0.0.0";
  }
  const auto prepared = prepare_tcp(action, address, port, socket);
  if (!prepared) return prepared.error();
  set_option(socket, SOL_SOCKET, SO_REUSEADDR, 1);
  if (address == "::") set_option(socket, IPPROTO_IPV6, IPV6_V6ONLY, 0);
  return bind_and_listen(action, std::move(socket), *prepared);
}

Result<Descriptor> connect_tcp(std::string_view address, int port, Descriptor socket) {
  const std::string action = "dial tcp " + join_host_port(address, port);
  auto prepared = prepare_tcp(action, address, port, socket);
  if (!prepared) return prepared.error();
  if (::connect(socket.get(), prepared->as(), prepared->length) != 0 && errno != EINPROGRESS) {
    return system_error(action + ": connect");
  }
  return socket;
}

Handle await_connection(Reactor& reactor, Descriptor socket, std::string name,
                        std::function<void(Result<Descriptor>)> done) {
  struct Pending {
    Descriptor socket;
    Handle wait;
  };
  reactor.supervisor().add_socket(socket.get());
  auto pending = std::make_shared<Pending>();
  pending->socket = std::move(socket);
  pending->wait = reactor.on_writable(pending->socket.get(),
                                      [state = pending.get(), name = std::move(name), done = std::move(done)] {
                                        state->wait.reset();
                                        const int failure = get_option(state->socket, SO_ERROR);
                                        if (failure != 0)
                                          return done(system_error("dial " + name + ": connect", failure));
                                        done(std::move(state->socket));
                                      });
  return Handle([pending] {});
}

Handle dial_tcp(Reactor& reactor, std::string host, int port, std::function<void(Result<Descriptor>)> done) {
  auto dial = std::make_shared<Dial>(Dial{.reactor = reactor, .port = port, .done = std::move(done)});
  if (is_ip_address(host)) {
    dial->addresses.push_back(std::move(host));
    dial->try_next();
  } else {
    std::thread([host = std::move(host), mailbox = reactor.mailbox(), weak = std::weak_ptr(dial)] {
      mailbox.post([weak, addresses = resolve(host)] {
        const auto waiting = weak.lock();
        if (!waiting) return;
        if (!addresses) return waiting->settle(addresses.error());
        waiting->addresses = *addresses;
        waiting->try_next();
      });
    }).detach();
  }
  return Handle([dial] {});
}

Result<Descriptor> listen_unix(std::string_view path) {
  const std::string action = fmt::format("listen unix {}", path);
  Descriptor directory;
  const auto address = unix_address(action + ": bind", path, directory);
  if (!address) return address.error();
  Descriptor socket = stream_socket(AF_UNIX);
  if (!socket) return system_error(action + ": socket");
  return bind_and_listen(action, std::move(socket), *address);
}

Result<Descriptor> replace_unix_listener(const std::string& path) {
  struct stat stale{};
  if (::lstat(path.c_str(), &stale) == 0 && S_ISSOCK(stale.st_mode)) ::unlink(path.c_str());
  return listen_unix(path);
}

Result<Descriptor> connect_unix(std::string_view path) {
  const std::string action = fmt::format("dial unix {}: connect", path);
  Descriptor directory;
  auto address = unix_address(action, path, directory);
  if (!address) return address.error();
  Descriptor socket = stream_socket(AF_UNIX);
  if (!socket || ::connect(socket.get(), address->as(), address->length) != 0) return system_error(action);
  return socket;
}

Handle accept_connections(Reactor& reactor, Descriptor listener, std::function<void(Descriptor)> accepted) {
  make_non_blocking(listener.get());
  reactor.supervisor().add_socket(listener.get());
  auto acceptor = std::make_shared<Acceptor>(reactor, std::move(listener), std::move(accepted));
  acceptor->watch();
  return Handle([acceptor] {
    acceptor->wait.reset();
    acceptor->listener.close();
  });
}

int local_port(int socket) {
  SocketAddress address;
  return ::getsockname(socket, address.as(), &address.length) == 0 ? port_of(address) : 0;
}

std::string peer_address(int socket) {
  SocketAddress address;
  if (::getpeername(socket, address.as(), &address.length) != 0 || port_of(address) == 0) return {};
  return join_host_port(host_of(address.as(), address.length), port_of(address));
}

bool is_ip_address(std::string_view text) { return ip_address(text, 0).has_value(); }

std::string join_host_port(std::string_view host, int port) {
  if (host.find(':') != std::string_view::npos) return fmt::format("[{}]:{}", host, port);
  return fmt::format("{}:{}", host, port);
}

}  // namespace fauxlet::wire
