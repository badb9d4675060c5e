#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "src/wire/io/reactor.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Stands in for a cgroup's memory limit, which takes privileges. It tolerates twice the limit, since a build for
/// tests needs more than a release does.
class MemoryWatch {
 public:
  /// `processes` is the path of a /proc that shows only the container's. `on_excess` comes at most once, and must not
  /// destroy this.
  MemoryWatch(wire::Reactor& reactor, std::string processes, std::int64_t limit_bytes,
              std::function<void(std::int64_t used_bytes)> on_excess);

  /// It looks by itself from time to time. The kernel remembers each process's peak, so nothing is missed if this is
  /// also called before a process ends.
  void look();

 private:
  void look_later(Duration delay);

  wire::Reactor& reactor_;
  std::string processes_;
  std::int64_t limit_bytes_;
  std::function<void(std::int64_t)> on_excess_;
  wire::Handle timer_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
