#pragma once

#include <functional>
#include <span>

#include "sim/clock/tracer/proc.hpp"

namespace fauxlet::sim::tracer {

/// Tells whether a thread sleeps, and in which system call. The kernel shows that in several files, and the thread may
/// move on between any two reads.
class SleepProbe {
 public:
  enum class Answer : std::uint8_t {
    Runs,
    /// It waits for a FUSE file system, which the kernel shows as a sleep.
    Loads,
    Sleeps,
    Hidden
  };
  enum class File : std::uint8_t {
    Call,
    State,
    /// The function of the kernel in which it waits.
    Place,
    /// How long and how often it has run.
    Turns
  };
  /// Reads the start of a file as it is now, and returns what `pread` does.
  using Reader = std::function<ssize_t(File, std::span<char>)>;

  explicit SleepProbe(pid_t thread);
  explicit SleepProbe(Reader reader) : reader_(std::move(reader)) {}

  /// A thread that waits for a disk runs, as does one that is gone. It is quicker if the caller knows that the thread
  /// has not run since it was last asked. If it runs during the call, the answer may be wrong, but the next is not.
  Answer ask(Call& call, bool may_have_run = true);
  bool gone() const;

 private:
  bool rests() const;
  Answer ask_in_full(Call& call) const;

  Reader reader_;
  /// If it slept when last asked: in which call, and after which turns.
  std::optional<Call> last_call_;
  std::string last_turns_;
};

}  // namespace fauxlet::sim::tracer
