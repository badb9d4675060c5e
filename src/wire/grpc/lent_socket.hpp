#pragma once

#include <functional>
#include <memory>

#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// A second hold on a connection that gRPC reads and writes, for the two things that gRPC does not offer on a socket
/// that it is handed: to learn of its end, and to cut it whatever the peer does.
class LentSocket {
 public:
  /// `on_end` runs once, and may destroy the result.
  static Result<std::unique_ptr<LentSocket>> hold(Reactor& reactor, const Descriptor& socket,
                                                  std::function<void()> on_end);
  LentSocket() = default;
  LentSocket(const LentSocket&) = delete;
  LentSocket& operator=(const LentSocket&) = delete;
  /// Cuts the connection.
  ~LentSocket();

 private:
  Descriptor socket_;
  /// Readable once the socket has ended, while data on the socket leaves it alone.
  Descriptor ended_;
  Handle waiting_;
};

}  // namespace fauxlet::wire
