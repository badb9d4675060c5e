#pragma once

#include <memory>

#include "fauxlet/core/result.hpp"
#include "fauxlet/core/time.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::wire {

/// Stands between a reactor and the children that are started on it. This one leaves them to the kernel; a
/// simulation's puts them on its clock, and must then be served for any of them to go on.
class Supervisor {
 public:
  virtual ~Supervisor() = default;

  /// Runs in a new child right before its exec, so it may only make system calls. Returns 0 or an errno.
  virtual int enrol() const { return 0; }
  /// Follows a child's exec at once.
  virtual Result<> adopt(int /*child*/) { return {}; }
  /// Blocks until the child has ended, and gives its wait status.
  virtual int reap(int child);
  /// Lets the children go on for about this long, for when the reactor is polled no more.
  virtual void pause(Duration length);
  /// The master of a child's terminal, in which text may be on its way while all sleep.
  virtual void add_terminal(const std::shared_ptr<Descriptor>& /*master*/) {}
  /// A socket of this process that listens or connects, and whose peers may be children.
  virtual void add_socket(int /*socket*/) {}
};

}  // namespace fauxlet::wire
