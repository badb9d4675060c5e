#include "sim/clock/tracer/timed_wait.hpp"

#include <linux/futex.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>

namespace fauxlet::sim::tracer {
namespace {

using Unit = WaitingCall::Unit;

/// Go's scheduler pauses this briefly while other threads spin for it, so the clock could not move to end the pause.
constexpr Duration kLongestBackOffOfASpin = 10us;
constexpr Duration kBriefWait = 100us;

// The C library's headers may be older than these calls.
constexpr long kEpollPwait2 = 441;
constexpr long kFutexWaitv = 449;
constexpr long kFutexWait = 455;

constexpr std::array<WaitingCall, 11> kWaitingCalls{{
    {SYS_futex, 3, Unit::Timespec, -ETIMEDOUT},
    {SYS_epoll_pwait, 3, Unit::Milliseconds, 0},
    {SYS_epoll_wait, 3, Unit::Milliseconds, 0},
    {kEpollPwait2, 3, Unit::Timespec, 0},
    {SYS_nanosleep, 0, Unit::Timespec, 0},
    {SYS_clock_nanosleep, 2, Unit::Timespec, 0},
    {SYS_poll, 2, Unit::Milliseconds, 0},
    {SYS_ppoll, 2, Unit::Timespec, 0},
    {SYS_select, 4, Unit::Timeval, 0},
    {SYS_pselect6, 4, Unit::Timespec, 0},
    {SYS_rt_sigtimedwait, 2, Unit::Timespec, -EAGAIN},
}};

std::optional<Duration> read_timeout(Unit unit, std::uint64_t argument, const Memory& memory) {
  if (unit == Unit::Milliseconds) return static_cast<int>(argument) * 1ms;
  if (unit == Unit::Timeval) return to_duration(memory.get<timeval>(argument).value_or(timeval{-1, 0}));
  return to_duration(memory.get<timespec>(argument).value_or(timespec{-1, 0}));
}

std::uint64_t futex_operation(const Call& call) { return call.arguments[1] & static_cast<unsigned>(FUTEX_CMD_MASK); }

bool is_absolute(const Call& call) {
  if (call.number == SYS_futex) return futex_operation(call) == FUTEX_WAIT_BITSET;
  return call.number == SYS_clock_nanosleep && (call.arguments[1] & TIMER_ABSTIME) != 0;
}

std::uint64_t clock_of(const Call& call) {
  if (call.number == SYS_clock_nanosleep) return call.arguments[0];
  return call.number == SYS_futex && (call.arguments[1] & FUTEX_CLOCK_REALTIME) != 0 ? CLOCK_REALTIME : CLOCK_MONOTONIC;
}

void clear_descriptor_sets(const Call& call, pid_t process, const Memory& memory) {
  constexpr std::uint64_t kWordBits = 64;
  std::uint64_t count = static_cast<std::uint32_t>(call.arguments[0]);
  // The kernel looks no further than the process's table of descriptors, and programs rely on that.
  if (count > kWordBits) count = std::min(count, number_after(proc_file(process, "status"), "FDSize:").value_or(0));
  const std::string zeros((count + kWordBits - 1) / kWordBits * sizeof(std::uint64_t), '\0');
  for (const Address set : std::span(call.arguments).subspan(1, 3)) {
    if (set != 0) memory.write(set, zeros.data(), zeros.size());
  }
}

}  // namespace

std::span<const WaitingCall> waiting_calls() { return kWaitingCalls; }

std::optional<TimedWait> TimedWait::read(const Call& call, const Memory& memory, const Clocks& clocks) {
  const auto* kind = std::ranges::find(kWaitingCalls, call.number, &WaitingCall::number);
  if (kind == kWaitingCalls.end()) return std::nullopt;
  const std::optional<Duration> length = read_timeout(kind->unit, call.arguments[kind->timeout], memory);
  const std::optional<Time> origin = clocks.origin_of(clock_of(call));
  if (!length || *length <= 0s || !origin) return std::nullopt;
  if (call.number == SYS_nanosleep && *length <= kLongestBackOffOfASpin) return std::nullopt;
  TimedWait wait(call, *kind);
  wait.deadline_ = (is_absolute(call) ? *origin : clocks.now) + *length;
  wait.brief_ = call.number == SYS_futex && wait.deadline_ - clocks.now <= kBriefWait;
  return wait;
}

Call TimedWait::endless_call() const {
  Call endless = call_;
  if (call_.number == SYS_nanosleep || call_.number == SYS_clock_nanosleep) endless.number = SYS_pause;
  endless.arguments[kind_->timeout] = kind_->unit == Unit::Milliseconds ? ~std::uint64_t{0} : 0;
  return endless;
}

long TimedWait::time_out(pid_t process, const Memory& memory) const {
  if (call_.number == SYS_select || call_.number == SYS_pselect6) clear_descriptor_sets(call_, process, memory);
  end_early(memory, deadline_, false);
  return kind_->result;
}

void TimedWait::end_early(const Memory& memory, Time now, bool by_signal) const {
  const Duration left = std::max<Duration>(deadline_ - now, 0s);
  const Address timeout = call_.arguments[kind_->timeout];
  switch (call_.number) {
    case SYS_select:
      memory.put(timeout, to_timeval(left));
      break;
    case SYS_pselect6:
    case SYS_ppoll:
      memory.put(timeout, to_timespec(left));
      break;
    case SYS_nanosleep:
    case SYS_clock_nanosleep:
      if (by_signal && !is_absolute(call_)) memory.put(call_.arguments[kind_->timeout + 1], to_timespec(left));
      break;
    default:
      break;
  }
}

const char* real_time_wait(const Call& call) {
  const auto if_timed = [&](std::size_t index, const char* name) {
    return call.arguments[index] != 0 ? name : nullptr;
  };
  switch (call.number) {
    case SYS_futex:
      return futex_operation(call) == FUTEX_WAIT || futex_operation(call) == FUTEX_WAIT_BITSET
                 ? nullptr
                 : if_timed(3, "a futex with priority inheritance");
    case kFutexWaitv:
      return if_timed(3, "futex_waitv");
    case kFutexWait:
      return if_timed(4, "futex_wait");
    case SYS_semtimedop:
      return if_timed(3, "semtimedop");
    case SYS_mq_timedsend:
    case SYS_mq_timedreceive:
      return if_timed(4, "a message queue");
    case SYS_recvmmsg:
      return if_timed(4, "recvmmsg");
    case SYS_io_getevents:
    case SYS_io_pgetevents:
      return "io_getevents";
    case SYS_io_uring_enter:
      return "io_uring";
    default:
      return nullptr;
  }
}

}  // namespace fauxlet::sim::tracer
