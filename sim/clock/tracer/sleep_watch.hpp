#pragma once

#include <array>
#include <memory>
#include <string>
#include <vector>

#include "sim/clock/programs.hpp"
#include "sim/clock/tracer/own_threads.hpp"
#include "sim/clock/tracer/tracees.hpp"

namespace fauxlet::sim::tracer {

/// Finds the moments at which every thread sleeps. Threads can only be asked one after another, and one that has been
/// asked may be woken by one that has not. So a round of asking counts only if no process has used the processor
/// between its start and its end.
class SleepWatch {
 public:
  explicit SleepWatch(Tracees& tracees);

  /// Answers the programs' stops, and tells whether all sleep now.
  bool all_asleep(bool with_network);
  /// What the last look found.
  Programs::State state(bool asleep);
  /// The one that was last found running, if any.
  Process* running_process() const;
  void note_rest();
  void add_terminal(const std::shared_ptr<wire::Descriptor>& master) { terminals_.emplace_back(master); }

 private:
  bool runner_still_runs();
  bool ask_all();
  bool packets_are_queued() const;
  void flush_terminals();
  bool sleeps(const Process& process, Thread& thread);
  /// Why this wait may end in real time; empty if it cannot.
  std::string real_time_cause(const Process& process, const Call& call) const;
  bool uses_own_stream(const Process& process, std::uint64_t descriptor) const;
  /// Whether any process has run since the last call.
  bool count_processor_time();

  Tracees& tracees_;
  OwnThreads own_threads_;
  wire::Descriptor network_queues_;
  std::vector<std::weak_ptr<wire::Descriptor>> terminals_;
  /// What this process's input and outputs lead to.
  std::array<std::string, 3> own_streams_;
  /// The process and the thread that were last found running, and are asked first.
  std::pair<pid_t, pid_t> runner_;
  bool asleep_ = false;
  std::string hold_;
  Duration overrun_{};
  pid_t worker_ = 0;
  /// The processor time, since the last rest, of processes that have ended. They count as one program.
  Duration used_by_ended_{};
};

}  // namespace fauxlet::sim::tracer
