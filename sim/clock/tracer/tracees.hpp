#pragma once

#include <sys/user.h>

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>

#include "sim/clock/tracer/clock_patch.hpp"
#include "sim/clock/tracer/connections.hpp"
#include "sim/clock/tracer/kernel_timers.hpp"
#include "sim/clock/tracer/sleep_probe.hpp"
#include "sim/clock/tracer/timed_wait.hpp"

namespace fauxlet::sim::tracer {

struct Thread {
  explicit Thread(pid_t its_id) : id(its_id), probe(its_id) {}

  pid_t id;
  SleepProbe probe;
  /// The wait that it is in.
  std::optional<TimedWait> wait;
  /// It has been interrupted because that wait's time is up.
  bool timed_out = false;
  /// The wait that a signal has interrupted, until it is clear whether the kernel begins that again.
  std::optional<TimedWait> interrupted;
  bool makes_socket = false;
  /// It was last seen in a wait that only its own process can end, and that process has not run since.
  bool parked = false;
  /// It was not asleep when last asked, or its process has used the processor since.
  bool may_have_run = true;
  /// Since when, in real time, it has always been found waiting for a file.
  std::optional<std::chrono::steady_clock::time_point> loading_since;
};

/// How a program wakes. A process shares this with its parent, since a shell starts a new one for each sleep.
struct Rhythm {
  Time woken;
  /// Since then it has never slept for long.
  Time ticking_since;
  /// When something else last ended a wait whose time was up, and so stood in for a wake.
  Time caught_up{};
};

struct Process {
  explicit Process(pid_t its_id) : id(its_id), memory(its_id), timers(its_id) {}

  /// The first deadline of its waits and timers; `Time::max()` if it has none.
  Time deadline() const;
  std::optional<Time> brief_deadline() const;

  pid_t id;
  Memory memory;
  /// Zero if its clock could not be replaced, so that it lives in real time.
  Address time_word = 0;
  std::map<pid_t, Thread> threads;
  KernelTimers timers;
  /// It has given some socket a time-out for receiving, which the kernel counts in real time.
  bool limits_receiving = false;

  /// The processor time that it had used at the last look, and how much of that since all were last at rest.
  Duration used{};
  Duration used_since_rest{};
  std::shared_ptr<Rhythm> rhythm;
};

/// The processes that this thread traces. It answers their stops, and so keeps them on the clock.
class Tracees {
 public:
  Tracees(ClockPatch patch, Clocks clocks);
  Tracees(const Tracees&) = delete;
  Tracees& operator=(const Tracees&) = delete;
  /// Kills those that are left, since none could keep time without its tracer.
  ~Tracees();

  /// Takes over a child that asked to be traced and has then called exec.
  Result<> adopt(pid_t child);
  /// Answers every stop that is waiting. False if there was none.
  bool serve();
  /// Serves all until this adopted child has ended, and gives its wait status.
  int reap(pid_t child);

  const Clocks& clocks() const { return clocks_; }
  void set_clock(Time now);
  /// Ends the waits of the process, and fires its timers, whose time has come.
  void wake(Process& process) const;

  std::map<pid_t, Process>& processes() { return processes_; }
  const std::map<pid_t, Process>& processes() const { return processes_; }
  Connections& connections() { return connections_; }
  /// The processor time of the processes that have ended since the last call, as far as they had used it since a rest.
  Duration take_time_of_ended() { return std::exchange(time_of_ended_, 0s); }

 private:
  bool serve_one(int options);
  /// The process of a thread, which may be new. Null if it is gone.
  Process* process_of(pid_t thread);
  void on_end(pid_t thread, int status);
  void on_stop(Process& process, pid_t id, int status);
  void on_exec(Process& process);
  void on_call(Process& process, Thread& thread);
  void on_return(Process& process, Thread& thread);

  ClockPatch patch_;
  Clocks clocks_;
  std::map<pid_t, Process> processes_;
  std::unordered_map<pid_t, Process*> process_of_thread_;
  /// The adopted children that nobody has reaped, each with its wait status once it has ended.
  std::map<pid_t, std::optional<int>> children_;
  Connections connections_;
  Duration time_of_ended_{};
};

}  // namespace fauxlet::sim::tracer
