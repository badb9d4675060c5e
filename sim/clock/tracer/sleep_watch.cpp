#include "sim/clock/tracer/sleep_watch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <linux/futex.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>

namespace fauxlet::sim::tracer {
namespace {

/// A program that works for longer than this may be waiting for the clock, which then follows its processor time.
constexpr Duration kFreeWork = 2s;
/// A file system that is silent for longer than this may be served by a program that is waiting for the clock.
constexpr Duration kFreeLoading = 10s;

/// Adds to `total`, and returns how much of that lies beyond what is free.
Duration charge(Duration& total, Duration more) {
  total += more;
  return std::clamp<Duration>(total - kFreeWork, 0s, more);
}

}  // namespace

SleepWatch::SleepWatch(Tracees& tracees)
    : tracees_(tracees), network_queues_(::open("/proc/net/softnet_stat", O_RDONLY | O_CLOEXEC)) {
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const std::string target = target_of(::getpid(), stream);
    if (target != "/dev/null") own_streams_.at(static_cast<std::size_t>(stream)) = target;
  }
}

bool SleepWatch::all_asleep(bool with_network) {
  const bool were_asleep = std::exchange(asleep_, false);
  if (tracees_.serve() || runner_still_runs()) return false;
  // What they have used so far would otherwise cost a second round.
  if (!were_asleep) count_processor_time();
  while (!(with_network && packets_are_queued()) && ask_all()) {
    const bool any_ran = count_processor_time();
    // A thread that has stopped for its tracer looks asleep too, so the stops are looked at last.
    if (tracees_.serve()) return false;
    if (!any_ran) return asleep_ = true;
  }
  return false;
}

// The file has a line for each processor, of fields with eight digits. The twelfth is the length of its queue.
bool SleepWatch::packets_are_queued() const {
  constexpr std::size_t kQueueColumn = std::size_t{11} * 9;
  std::array<char, 32768> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const ssize_t size = ::pread(network_queues_.get(), buffer.data(), buffer.size(), 0);
  std::string_view rest(buffer.data(), static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
  for (std::size_t end = 0; (end = rest.find('\n')) != std::string_view::npos; rest.remove_prefix(end + 1)) {
    if (end > kQueueColumn && rest.substr(kQueueColumn, 8) != "00000000") return true;
  }
  return false;
}

// A worker of the kernel carries text from one end of a terminal to the other, and polling an end waits for that.
// The program's end comes first, since it echoes.
void SleepWatch::flush_terminals() {
  std::erase_if(terminals_, [](const auto& terminal) { return terminal.expired(); });
  for (const auto& terminal : terminals_) {
    const int master = terminal.lock()->get();
    const wire::Descriptor theirs(::ioctl(master, TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC));
    std::array<pollfd, 2> ends{{{theirs.get(), POLLIN, 0}, {master, POLLIN, 0}}};
    ::poll(ends.data(), ends.size(), 0);
  }
}

bool SleepWatch::runner_still_runs() {
  Process* process = running_process();
  if (process == nullptr) return false;
  const auto thread = process->threads.find(runner_.second);
  return thread != process->threads.end() && !sleeps(*process, thread->second);
}

bool SleepWatch::ask_all() {
  flush_terminals();
  runner_ = {};
  hold_.clear();
  for (auto& [id, process] : tracees_.processes()) {
    if (process.time_word == 0) hold_ = name_of(id) + " could not be given the virtual clock";
    for (auto& [thread_id, thread] : process.threads) {
      if (thread.parked || sleeps(process, thread)) continue;
      runner_ = {id, thread_id};
      return false;
    }
  }
  return own_threads_.asleep();
}

bool SleepWatch::sleeps(const Process& process, Thread& thread) {
  Call call;
  const SleepProbe::Answer answer = thread.probe.ask(call, std::exchange(thread.may_have_run, true));
  const auto loading_since = std::exchange(thread.loading_since, std::nullopt);
  if (answer == SleepProbe::Answer::Runs || thread.timed_out) return false;
  if (answer == SleepProbe::Answer::Loads) {
    const auto now = std::chrono::steady_clock::now();
    thread.loading_since = loading_since.value_or(now);
    if (now - *thread.loading_since < kFreeLoading) return false;
    hold_ = name_of(process.id) + " waited for a FUSE file system";
    return true;
  }
  // A sleep that is left to the kernel is over in microseconds.
  if (call.number == SYS_nanosleep && process.time_word != 0 && !thread.interrupted) return false;
  const std::string cause =
      answer == SleepProbe::Answer::Hidden ? "hid what it waits for" : real_time_cause(process, call);
  if (!cause.empty()) hold_ = fmt::format("{} {}", name_of(process.id), cause);
  thread.may_have_run = false;
  // The first thread is the one that takes a signal from elsewhere.
  thread.parked = cause.empty() && thread.id != process.id && call.number == SYS_futex &&
                  (call.arguments[1] & FUTEX_PRIVATE_FLAG) != 0;
  return true;
}

std::string SleepWatch::real_time_cause(const Process& process, const Call& call) const {
  if (const char* wait = real_time_wait(call)) return fmt::format("waited in {}", wait);
  const auto& arguments = call.arguments;
  bool own_stream = false;
  switch (call.number) {
    case SYS_read:
    case SYS_readv:
    case SYS_recvfrom:
    case SYS_recvmsg:
    case SYS_accept:
    case SYS_accept4:
      if (process.limits_receiving && target_of(process.id, static_cast<int>(arguments[0])).starts_with("socket:"))
        return "waited on a socket with SO_RCVTIMEO";
      [[fallthrough]];
    case SYS_write:
    case SYS_writev:
      own_stream = uses_own_stream(process, arguments[0]);
      break;
    case SYS_select:
    case SYS_pselect6:
      own_stream = arguments[0] > 0 && (process.memory.get<std::uint8_t>(arguments[1]).value_or(0) & 1U) != 0 &&
                   uses_own_stream(process, STDIN_FILENO);
      break;
    case SYS_poll:
    case SYS_ppoll:
      own_stream = arguments[1] > 0 && process.memory.get<int>(arguments[0]) == STDIN_FILENO &&
                   uses_own_stream(process, STDIN_FILENO);
      break;
    default:
      break;
  }
  return own_stream ? "waited for fauxlet's own input or output" : "";
}

bool SleepWatch::uses_own_stream(const Process& process, std::uint64_t descriptor) const {
  if (descriptor >= own_streams_.size()) return false;
  const std::string target = target_of(process.id, static_cast<int>(descriptor));
  return !target.empty() && std::ranges::find(own_streams_, target) != own_streams_.end();
}

bool SleepWatch::count_processor_time() {
  bool any = own_threads_.have_run();
  Duration overrun = charge(used_by_ended_, tracees_.take_time_of_ended());
  for (auto& [id, process] : tracees_.processes()) {
    const Duration more = std::max<Duration>(processor_time(id) - process.used, 0s);
    if (more == 0s) continue;
    any = true;
    process.used += more;
    for (auto& [thread_id, thread] : process.threads) {
      thread.parked = false;
      thread.may_have_run = true;
    }
    tracees_.connections().note_work(id);
    if (const Duration own = charge(process.used_since_rest, more); own > overrun) {
      overrun = own;
      worker_ = id;
    }
  }
  overrun_ += overrun;
  return any;
}

Programs::State SleepWatch::state(bool asleep) {
  Programs::State state{.asleep = asleep};
  if (asleep) {
    state.hold = hold_.empty() ? tracees_.connections().find_foreign() : hold_;
  } else {
    count_processor_time();
    if (const Process* process = running_process()) state.end_of_spin = process->brief_deadline();
  }
  state.overrun = std::exchange(overrun_, 0s);
  if (state.overrun > 0s) state.worker = name_of(std::exchange(worker_, 0));
  if (state.overrun > 0s && state.worker.empty()) state.worker = "short-lived processes";
  return state;
}

Process* SleepWatch::running_process() const {
  const auto found = tracees_.processes().find(runner_.first);
  return found == tracees_.processes().end() ? nullptr : &found->second;
}

void SleepWatch::note_rest() {
  used_by_ended_ = 0s;
  for (auto& [id, process] : tracees_.processes()) process.used_since_rest = 0s;
}

}  // namespace fauxlet::sim::tracer
