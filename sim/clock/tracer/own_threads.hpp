#pragma once

#include <vector>

#include "sim/clock/tracer/sleep_probe.hpp"

namespace fauxlet::sim::tracer {

/// The other threads of this process, such as gRPC's, which may hold bytes that are on their way.
class OwnThreads {
 public:
  OwnThreads();

  bool asleep();
  /// Whether one has come, gone or fallen asleep since the last call.
  bool have_run();

 private:
  void list();

  wire::Descriptor folder_;
  std::vector<SleepProbe> probes_;
  nlink_t links_ = 0;
  long switches_ = -1;
};

}  // namespace fauxlet::sim::tracer
