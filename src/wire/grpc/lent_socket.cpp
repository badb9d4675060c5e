#include "src/wire/grpc/lent_socket.hpp"

#include <fcntl.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <utility>

namespace fauxlet::wire {

Result<std::unique_ptr<LentSocket>> LentSocket::hold(Reactor& reactor, const Descriptor& socket,
                                                     std::function<void()> on_end) {
  auto lent = std::make_unique<LentSocket>();
  lent->socket_ = Descriptor(::fcntl(socket.get(), F_DUPFD_CLOEXEC, 0));
  if (!lent->socket_) return system_error("dup");
  make_non_blocking(socket.get());
  lent->ended_ = Descriptor(::epoll_create1(EPOLL_CLOEXEC));
  epoll_event event{.events = EPOLLRDHUP, .data = {}};
  if (!lent->ended_ || ::epoll_ctl(lent->ended_.get(), EPOLL_CTL_ADD, lent->socket_.get(), &event) != 0) {
    return system_error("epoll");
  }
  lent->waiting_ = reactor.on_readable(lent->ended_.get(), [self = lent.get(), on_end = std::move(on_end)] {
    self->waiting_.reset();
    on_end();
  });
  return lent;
}

LentSocket::~LentSocket() {
  if (socket_) ::shutdown(socket_.get(), SHUT_RDWR);
}

}  // namespace fauxlet::wire
