#pragma once

#include <linux/filter.h>

#include <vector>

namespace fauxlet::sim::tracer {

/// Stops a process for its tracer at each system call that depends on the time. All others run at full speed.
class CallFilter {
 public:
  CallFilter();
  /// Binds the calling thread and all that it starts. It only makes system calls, and returns 0 or an errno.
  int install() const;

 private:
  std::vector<sock_filter> code_;
};

}  // namespace fauxlet::sim::tracer
