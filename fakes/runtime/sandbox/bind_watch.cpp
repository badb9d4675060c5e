#include "fakes/runtime/sandbox/bind_watch.hpp"

#include <fmt/format.h>
#include <linux/seccomp.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>
#include <string>
#include <utility>

#include "src/wire/io/sockets.hpp"

namespace fauxlet::fakes::runtime::sandbox {
namespace {

/// A copy of a descriptor that a thread of another process has.
wire::Descriptor descriptor_of(pid_t thread, int number) {
  std::ifstream status(fmt::format("/proc/{}/status", thread));
  pid_t process = 0;
  for (std::string word; process == 0 && status >> word;) {
    if (word == "Tgid:") status >> process;
  }
  const wire::Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, process, 0)));
  return wire::Descriptor(static_cast<int>(syscall(SYS_pidfd_getfd, handle.get(), number, 0)));
}

bool is_tcp(const wire::Descriptor& socket) {
  int protocol = 0;
  socklen_t size = sizeof protocol;
  return getsockopt(socket.get(), SOL_SOCKET, SO_PROTOCOL, &protocol, &size) == 0 &&
         (protocol == IPPROTO_TCP || protocol == IPPROTO_MPTCP);
}

}  // namespace

BindWatch::BindWatch(wire::Reactor& reactor, wire::Descriptor listener, Handlers handlers)
    : listener_(std::move(listener)),
      handlers_(std::move(handlers)),
      called_(reactor.on_readable(listener_.get(), [this] { answer_next(); })) {}

void BindWatch::answer_next() {
  // Receiving blocks if no call waits, whatever the descriptor's flags.
  pollfd waiting{listener_.get(), POLLIN, 0};
  poll(&waiting, 1, 0);
  if ((waiting.revents & POLLHUP) != 0) called_.reset();
  seccomp_notif call{};
  if ((waiting.revents & POLLIN) == 0 || ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_RECV, &call) != 0) return;

  const std::optional<int> outcome = carry_out(call);
  seccomp_notif_resp answer{};
  answer.id = call.id;
  answer.error = -outcome.value_or(0);
  if (!outcome) answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
  ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_SEND, &answer);
}

std::optional<int> BindWatch::carry_out(const seccomp_notif& call) const {
  // An IPv4 address has its family and port in the same places.
  sockaddr_in6 address{};
  const std::size_t length = call.data.args[2];
  if (length < sizeof(sockaddr_in) || length > sizeof address) return std::nullopt;
  const auto thread = static_cast<pid_t>(call.pid);
  const iovec here{&address, length};
  const iovec there{reinterpret_cast<void*>(call.data.args[1]), length};  // NOLINT(performance-no-int-to-ptr)
  if (process_vm_readv(thread, &here, 1, &there, 1, 0) < 0) return std::nullopt;
  const int port = ntohs(address.sin6_port);
  if ((address.sin6_family != AF_INET && address.sin6_family != AF_INET6) || port == 0) return std::nullopt;

  const wire::Descriptor socket = descriptor_of(thread, static_cast<int>(call.data.args[0]));
  // While the call waits, its thread's ID cannot have passed to another.
  if (!is_tcp(socket) || ioctl(listener_.get(), SECCOMP_IOCTL_NOTIF_ID_VALID, &call.id) != 0) return std::nullopt;
  // A signal makes a call begin again, even if it has been carried out.
  if (wire::local_port(socket.get()) == port) return 0;

  int number = EADDRINUSE;
  if (!handlers_.is_taken(port)) {
    const bool bound = bind(socket.get(), reinterpret_cast<sockaddr*>(&address), static_cast<socklen_t>(length)) == 0;
    number = bound ? 0 : errno;
  }
  if (number == 0 || number == EADDRINUSE) handlers_.on_bind(port, number == 0);
  return number;
}

}  // namespace fauxlet::fakes::runtime::sandbox
