#pragma once

#include <functional>
#include <optional>

#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

struct seccomp_notif;  // NOLINT(readability-identifier-naming)

namespace fauxlet::fakes::runtime::sandbox {

/// Answers the `bind` calls of a container's processes. It binds their TCP sockets for them, and so learns the outcome.
class BindWatch {
 public:
  struct Handlers {
    /// Whether something that the kernel does not know of holds the port.
    std::function<bool(int port)> is_taken;
    /// After a bind of a fixed port that has succeeded, or has found it in use.
    std::function<void(int port, bool bound)> on_bind;
  };

  /// `listener` is `Spawned::binds`.
  BindWatch(wire::Reactor& reactor, wire::Descriptor listener, Handlers handlers);

 private:
  void answer_next();
  /// The call's errno or 0; none if it is left to the kernel.
  std::optional<int> carry_out(const seccomp_notif& call) const;

  wire::Descriptor listener_;
  Handlers handlers_;
  wire::Handle called_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
