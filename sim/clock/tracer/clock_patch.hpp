#pragma once

#include <optional>
#include <string>

#include "fauxlet/core/result.hpp"
#include "sim/clock/tracer/proc.hpp"

namespace fauxlet::sim::tracer {

/// What the kernel's clocks show to programs.
struct Clocks {
  Time now;
  /// When the monotonic clocks showed zero.
  Time boot;

  /// When that clock showed zero. None for a clock of processor time, which stays the kernel's.
  std::optional<Time> origin_of(std::uint64_t clock) const;
};

/// Programs read the time through the vDSO, with no system call. This replaces the vDSO's three clock functions in a
/// process with ones that read a word that fauxlet writes. Each reading adds a nanosecond, so that no two are equal.
class ClockPatch {
 public:
  static Result<ClockPatch> make();

  /// Patches a process that has just called exec. False if it cannot be done, as for a 32-bit program.
  bool install(pid_t process, const Memory& memory, const Clocks& clocks) const;
  /// Where a patched process, or a copy of one, keeps the time in nanoseconds.
  Address time_word(pid_t process) const;

 private:
  std::string image_;
  std::size_t words_ = 0;
};

}  // namespace fauxlet::sim::tracer
