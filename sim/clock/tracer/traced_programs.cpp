#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <tuple>

#include "sim/clock/programs.hpp"
#include "sim/clock/tracer/call_filter.hpp"
#include "sim/clock/tracer/sleep_watch.hpp"

namespace fauxlet::sim {
namespace tracer {
namespace {

/// Every time-out ends this much late, which joins those that Go's runtime sets for one timer into one jump.
constexpr Duration kLateness = 1ms;
/// A program ticks if it never sleeps this long. Its wakes are spaced out by a part of the time that this has gone on.
constexpr Duration kLongestTick = 750ms;
constexpr int kSpacingsInTicking = 20;

/// Between two looks at working programs lies a part of the time that they have worked, within these bounds.
constexpr Duration kShortestNap = 20us;
constexpr Duration kLongestNap = 500us;
constexpr unsigned long kNapAccuracyNanoseconds = 1000;

Duration real_now() { return std::chrono::steady_clock::now().time_since_epoch(); }

class TracedPrograms final : public Programs {
 public:
  TracedPrograms(ClockPatch patch, Clocks clocks) : tracees_(std::move(patch), clocks), effect_(clocks.now) {
    wire::raise_descriptor_limit();
    sigemptyset(&stop_signal_);
    sigaddset(&stop_signal_, SIGCHLD);
    // It stays blocked, so that the threads that this one starts leave it to this one.
    ::pthread_sigmask(SIG_BLOCK, &stop_signal_, nullptr);
    ::prctl(PR_SET_TIMERSLACK, kNapAccuracyNanoseconds);
  }

  int enrol() const override { return ::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 ? filter_.install() : errno; }

  Result<> adopt(int child) override { return tracees_.adopt(child); }
  int reap(int child) override { return tracees_.reap(child); }
  void add_terminal(const std::shared_ptr<wire::Descriptor>& master) override { watch_.add_terminal(master); }
  void add_socket(int socket) override { send_without_timers(socket); }

  void pause(Duration length) override {
    const State state = await_sleep(length, false);
    if (state.end_of_spin) {
      set_clock(std::max(*state.end_of_spin, tracees_.clocks().now));
      end_spin();
    }
    if (!state.asleep) return;
    const Time limit = tracees_.clocks().now + kLongestTick;
    const Time next = next_wake({});
    if (next > limit) nap(length);
    set_clock(std::clamp(next, tracees_.clocks().now, limit));
    wake({});
  }

  State await_sleep(Duration patience, bool before_long_jump) override {
    const Duration start = real_now();
    while (!watch_.all_asleep(before_long_jump)) {
      const Duration now = real_now();
      if (!working_since_) working_since_ = now;
      if (now - start >= patience) return watch_.state(false);
      nap(std::clamp((now - *working_since_) / 8, kShortestNap, kLongestNap));
    }
    working_since_.reset();
    return watch_.state(true);
  }

  void note_rest() override { watch_.note_rest(); }
  void set_clock(Time now) override { tracees_.set_clock(now); }
  void note_effect() override { effect_ = tracees_.clocks().now; }

  Time next_wake(Slack slack) const override { return std::get<0>(first_to_wake(slack)); }

  std::optional<Time> last_wake(Time horizon) const override {
    std::optional<Time> last;
    for (const auto& [id, process] : tracees_.processes()) {
      if (process.deadline() <= horizon - kLateness)
        last = std::max(last, std::optional(process.deadline() + kLateness));
    }
    return last;
  }

  void wake(Slack slack) override {
    const Time now = tracees_.clocks().now;
    const auto [time, deadline, id] = first_to_wake(slack);
    if (time > now) return;
    Process& process = tracees_.processes().at(id);
    Rhythm& rhythm = *process.rhythm;
    if (deadline - std::max(rhythm.woken, rhythm.caught_up) >= kLongestTick) rhythm.ticking_since = now;
    rhythm.woken = now;
    tracees_.wake(process);
  }

  void end_spin() override {
    if (Process* process = watch_.running_process()) tracees_.wake(*process);
  }

 private:
  /// Ends early when a program stops for its tracer.
  void nap(Duration length) const {
    const timespec limit = to_timespec(length);
    ::sigtimedwait(&stop_signal_, nullptr, &limit);
  }

  /// When, for which deadline, and whom.
  std::tuple<Time, Time, pid_t> first_to_wake(Slack slack) const {
    std::tuple<Time, Time, pid_t> first{Time::max(), Time::max(), 0};
    for (const auto& [id, process] : tracees_.processes()) {
      const Time deadline = process.deadline();
      if (deadline == Time::max()) continue;
      const Rhythm& rhythm = *process.rhythm;
      const Duration ticking = rhythm.woken - std::max(rhythm.ticking_since, effect_);
      const Duration spacing = std::min(slack.most, (ticking - slack.after) / kSpacingsInTicking);
      const Time wake = std::max(deadline + kLateness, rhythm.woken + spacing);
      first = std::min(first, {wake, deadline, id});
    }
    return first;
  }

  CallFilter filter_;
  Tracees tracees_;
  SleepWatch watch_{tracees_};
  sigset_t stop_signal_{};
  std::optional<Duration> working_since_;
  Time effect_;
};

/// Tries on a copy of this process all that a machine may forbid.
Result<> try_tracing(const ClockPatch& patch) {
  if (!can_fire_timer_descriptors()) return wire::system_error("set another process's timer descriptor");
  const CallFilter filter;
  const pid_t child = ::fork();
  if (child < 0) return wire::system_error("fork");
  if (child == 0) {
    const int failure = ::ptrace(PTRACE_TRACEME, 0, nullptr, nullptr) == 0 ? filter.install() : errno;
    if (failure == 0) ::kill(::getpid(), SIGSTOP);
    ::_exit(failure);
  }
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  if (!WIFSTOPPED(status)) return wire::system_error("ptrace", WIFEXITED(status) ? WEXITSTATUS(status) : EPERM);

  Result<> outcome;
  if (!patch.install(child, Memory(child), {})) outcome = Error{"the vDSO of a traced process cannot be written"};
  if (proc_file(child, "syscall").empty()) outcome = Error{"/proc does not show what a traced process waits for"};
  ::kill(child, SIGKILL);
  TEMP_FAILURE_RETRY(::waitpid(child, &status, 0));
  return outcome;
}

}  // namespace
}  // namespace tracer

Result<std::unique_ptr<Programs>> trace_programs(Time start) {
  static const Result<tracer::ClockPatch> patch = tracer::ClockPatch::make();
  if (!patch) return patch.error();
  static const Result<> tried = tracer::try_tracing(*patch);
  if (!tried) return tried.error();
  const Time boot = start - std::chrono::ceil<std::chrono::seconds>(tracer::real_now());
  return std::unique_ptr<Programs>(std::make_unique<tracer::TracedPrograms>(*patch, tracer::Clocks{start, boot}));
}

}  // namespace fauxlet::sim
