#include "sim/clock/tracer/tracees.hpp"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

namespace fauxlet::sim::tracer {
namespace {

constexpr long kTraceOptions = PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD | PTRACE_O_TRACEEXEC | PTRACE_O_TRACEFORK |
                               PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE | PTRACE_O_EXITKILL;
/// An ended process counts for no more than this, so that it takes many of them to overrun.
constexpr Duration kShortLife = 100ms;
constexpr int kReturnStop = SIGTRAP | 0x80;
/// With these, waitpid reports this thread's tracees, and leaves its ordinary children to whoever started them.
constexpr int kOnlyTracees = static_cast<int>(__WCLONE | __WNOTHREAD);
/// After a signal, the kernel turns this result into EINTR if a handler runs, and otherwise begins the call again.
constexpr long kRestartUnlessHandled = -514;

bool is_interruption(long result) { return result == -EINTR || (result <= -512 && result >= -516); }

/// The registers of a thread that has stopped in a system call.
class Registers {
 public:
  explicit Registers(pid_t thread) : thread_(thread) { ::ptrace(PTRACE_GETREGS, thread, nullptr, &values_); }

  Call call() const {
    return {static_cast<long>(values_.orig_rax),
            {values_.rdi, values_.rsi, values_.rdx, values_.r10, values_.r8, values_.r9}};
  }
  long result() const { return static_cast<long>(values_.rax); }

  void write(const Call& call, long result) {
    values_.orig_rax = static_cast<std::uint64_t>(call.number);
    values_.rax = static_cast<std::uint64_t>(result);
    std::tie(values_.rdi, values_.rsi, values_.rdx, values_.r10, values_.r8, values_.r9) =
        std::tuple_cat(call.arguments);
    ::ptrace(PTRACE_SETREGS, thread_, nullptr, &values_);
  }
  /// The call is not made, and returns this.
  void skip(long result) { write({.number = -1, .arguments = call().arguments}, result); }

 private:
  pid_t thread_;
  user_regs_struct values_{};
};

pid_t event_message(pid_t thread) {
  unsigned long message = 0;
  ::ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &message);
  return static_cast<pid_t>(message);
}

bool has_handler(pid_t process, int signal) {
  const std::uint64_t caught = number_after(proc_file(process, "status"), "SigCgt:", 16).value_or(0);
  return (caught >> static_cast<unsigned>(signal - 1) & 1U) != 0;
}

int wait_for(pid_t child, int options) {
  int status = 0;
  TEMP_FAILURE_RETRY(::waitpid(child, &status, options));
  return status;
}

}  // namespace

Time Process::deadline() const {
  Time first = timers.next();
  for (const auto& [thread_id, thread] : threads) {
    if (thread.wait && !thread.timed_out) first = std::min(first, thread.wait->deadline());
  }
  return first;
}

std::optional<Time> Process::brief_deadline() const {
  for (const auto& [thread_id, thread] : threads) {
    if (thread.wait && !thread.timed_out && thread.wait->is_brief()) return thread.wait->deadline();
  }
  return std::nullopt;
}

Tracees::Tracees(ClockPatch patch, Clocks clocks)
    : patch_(std::move(patch)),
      clocks_(clocks),
      connections_([this](pid_t process) { return processes_.contains(process); }) {}

Tracees::~Tracees() {
  do {
    for (const auto& [id, process] : processes_) ::kill(id, SIGKILL);
  } while (!processes_.empty() && serve_one(0));
}

// Only a tracee that was seized can be interrupted, and a child cannot be seized before it runs. So it is let go
// with a SIGSTOP pending, which it takes before its first instruction.
Result<> Tracees::adopt(pid_t child) {
  int status = wait_for(child, 0);
  if (WIFSTOPPED(status)) {
    ::kill(child, SIGSTOP);
    ::ptrace(PTRACE_DETACH, child, nullptr, nullptr);
    status = wait_for(child, WUNTRACED);
  }
  if (!WIFSTOPPED(status)) {
    children_[child] = status;
    return {};
  }
  if (::ptrace(PTRACE_SEIZE, child, nullptr, kTraceOptions) != 0) return wire::system_error("ptrace");
  children_[child].reset();
  if (Process* process = process_of(child)) on_exec(*process);
  ::kill(child, SIGCONT);
  return {};
}

bool Tracees::serve() {
  // A limit keeps programs that stop without end from starving the caller.
  int served = 0;
  while (served < 256 && !processes_.empty() && serve_one(WNOHANG)) ++served;
  return served > 0;
}

bool Tracees::serve_one(int options) {
  int status = 0;
  const auto thread = static_cast<pid_t>(TEMP_FAILURE_RETRY(::waitpid(-1, &status, options | kOnlyTracees)));
  if (thread <= 0) return false;
  if (!WIFSTOPPED(status)) {
    on_end(thread, status);
  } else if (Process* process = process_of(thread)) {
    on_stop(*process, thread, status);
  }
  return true;
}

int Tracees::reap(pid_t child) {
  const auto found = children_.find(child);
  if (found == children_.end()) return wait_for(child, 0);
  while (!found->second && serve_one(0)) {
  }
  return children_.extract(found).mapped().value_or(0);
}

Process* Tracees::process_of(pid_t thread) {
  if (const auto known = process_of_thread_.find(thread); known != process_of_thread_.end()) return known->second;
  const std::string status = proc_file(thread, "status");
  // Its end may have been served before its parent's report of its birth.
  if (number_after(status, "TracerPid:").value_or(0) == 0) return nullptr;
  const auto id = static_cast<pid_t>(number_after(status, "Tgid:").value_or(0));
  const auto [entry, is_new] = processes_.try_emplace(id, id);
  Process& process = entry->second;
  if (is_new) {
    const auto parent = processes_.find(static_cast<pid_t>(number_after(status, "PPid:").value_or(0)));
    process.time_word = parent != processes_.end() && parent->second.time_word == 0 ? 0 : patch_.time_word(id);
    if (!process.memory.put(process.time_word, clocks_.now)) process.time_word = 0;
    process.rhythm =
        parent != processes_.end() ? parent->second.rhythm : std::make_shared<Rhythm>(Rhythm{clocks_.now, clocks_.now});
  }
  process.threads.try_emplace(thread, thread);
  return process_of_thread_[thread] = &process;
}

void Tracees::on_end(pid_t thread, int status) {
  if (const auto child = children_.find(thread); child != children_.end()) child->second = status;
  const auto known = process_of_thread_.extract(thread);
  if (!known) return;
  Process& process = *known.mapped();
  process.threads.erase(thread);
  if (!process.threads.empty()) return;
  time_of_ended_ += std::min(process.used_since_rest, kShortLife);
  connections_.forget(process.id);
  processes_.erase(pid_t{process.id});
}

void Tracees::on_stop(Process& process, pid_t id, int status) {
  const int event = status >> 16;
  const int signal = WSTOPSIG(status);
  if (event == PTRACE_EVENT_EXEC) on_exec(process);
  Thread& thread = process.threads.at(id);
  // It may have been found stopped in its call, and the processor time shows that it runs again only at the next tick.
  thread.parked = false;
  long delivered = 0;
  if (event == PTRACE_EVENT_SECCOMP) {
    on_call(process, thread);
  } else if (signal == kReturnStop) {
    on_return(process, thread);
  } else if (event == PTRACE_EVENT_FORK || event == PTRACE_EVENT_VFORK || event == PTRACE_EVENT_CLONE) {
    process_of(event_message(id));
  } else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    // It stays stopped until SIGCONT, as it would without a tracer.
    ::ptrace(PTRACE_LISTEN, id, nullptr, nullptr);
    return;
  } else if (event == 0) {
    delivered = signal;
    if (thread.interrupted && has_handler(process.id, signal)) thread.interrupted.reset();
  }
  ::ptrace(thread.wait || thread.makes_socket ? PTRACE_SYSCALL : PTRACE_CONT, id, nullptr, delivered);
}

void Tracees::on_exec(Process& process) {
  // The thread that called exec goes on under the ID of the process, and all others are gone.
  for (const auto& [id, thread] : process.threads) process_of_thread_.erase(id);
  process.threads.clear();
  process.threads.try_emplace(process.id, process.id);
  process_of_thread_[process.id] = &process;
  process.timers.note_exec();
  process.limits_receiving = false;
  process.memory = Memory(process.id);
  process.time_word = patch_.install(process.id, process.memory, clocks_) ? patch_.time_word(process.id) : 0;
}

void Tracees::on_call(Process& process, Thread& thread) {
  if (process.time_word == 0) return;
  Registers registers(thread.id);
  const Call call = registers.call();
  const std::optional<TimedWait> earlier = std::exchange(thread.interrupted, std::nullopt);
  std::optional<TimedWait> wait = TimedWait::read(call, process.memory, clocks_);
  if (!wait) {
    thread.makes_socket = call.number == SYS_socket;
    if (call.number == SYS_setsockopt) process.limits_receiving = true;
    if (const auto result = process.timers.answer(call, process.memory, clocks_)) registers.skip(*result);
    return;
  }
  if (earlier && wait->resumes(*earlier)) wait = earlier;
  if (wait->deadline() <= clocks_.now) return registers.skip(wait->time_out(process.id, process.memory));
  registers.write(wait->endless_call(), registers.result());
  thread.wait = wait;
}

void Tracees::on_return(Process& process, Thread& thread) {
  Registers registers(thread.id);
  long result = registers.result();
  if (std::exchange(thread.makes_socket, false) && result >= 0) connections_.add(process.id, static_cast<int>(result));
  const std::optional<TimedWait> wait = std::exchange(thread.wait, std::nullopt);
  const bool timed_out = std::exchange(thread.timed_out, false);
  if (!wait) return;
  if (wait->deadline() <= clocks_.now) process.rhythm->caught_up = clocks_.now;

  const bool interrupted = is_interruption(result);
  if (interrupted && timed_out) {
    result = wait->time_out(process.id, process.memory);
  } else {
    wait->end_early(process.memory, clocks_.now, interrupted);
    if (interrupted) {
      result = kRestartUnlessHandled;
      thread.interrupted = wait;
    }
  }
  // A program may rely on a system call to leave its arguments in their registers.
  registers.write(wait->call(), result);
}

void Tracees::set_clock(Time now) {
  clocks_.now = now;
  for (const auto& [id, process] : processes_) process.memory.put(process.time_word, now);
}

void Tracees::wake(Process& process) const {
  const bool fires = process.timers.next() <= clocks_.now;
  process.timers.fire_due(clocks_.now);
  for (auto& [id, thread] : process.threads) {
    // A timer's signal can be for any thread.
    if (fires) thread.parked = false;
    if (!thread.wait || thread.timed_out || thread.wait->deadline() > clocks_.now) continue;
    thread.timed_out = true;
    thread.parked = false;
    ::ptrace(PTRACE_INTERRUPT, id, nullptr, nullptr);
  }
}

}  // namespace fauxlet::sim::tracer
