#include "sim/clock/tracer/kernel_timers.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::tracer {
namespace {

/// This is TFD_IOC_SET_TICKS, whose header clashes with the C library's. It wakes the readers before it returns.
constexpr unsigned long kSetTicks = _IOW('T', 0, std::uint64_t);

/// The lines of /proc/PID/timers about one timer; empty if there is none.
std::string posix_timer(pid_t process, int id) {
  const std::string all = "\n" + proc_file(process, "timers");
  const std::size_t start = all.find(fmt::format("\nID: {}\n", id));
  return start == std::string::npos ? "" : all.substr(start, all.find("\nID: ", start + 1) - start);
}

/// The description reads "signal: 14/0000000000000000" and "notify: signal/pid.4711", or "tid.4712" for one thread.
void send_timer_signal(pid_t process, int id, const std::string& description, std::uint64_t times) {
  if (contains(description, "notify: none")) return;
  siginfo_t info{};
  info.si_signo = static_cast<int>(number_after(description, "signal:").value_or(0));
  info.si_code = SI_TIMER;
  info.si_timerid = id;
  info.si_overrun = static_cast<int>(times - 1);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  info.si_ptr = reinterpret_cast<void*>(number_after(description, "/", 16).value_or(0));
  if (const auto thread = number_after(description, "tid.")) {
    ::syscall(SYS_rt_tgsigqueueinfo, process, *thread, info.si_signo, &info);
  } else {
    ::syscall(SYS_rt_sigqueueinfo, process, info.si_signo, &info);
  }
}

long written(bool done) { return done ? 0 : -EFAULT; }

}  // namespace

std::optional<long> KernelTimers::answer(const Call& call, const Memory& memory, const Clocks& clocks) {
  const auto& arguments = call.arguments;
  const Duration since_epoch = clocks.now.time_since_epoch();
  switch (call.number) {
    case SYS_clock_gettime:
      if (const auto origin = clocks.origin_of(arguments[0]))
        return written(memory.put(arguments[1], to_timespec(clocks.now - *origin)));
      return std::nullopt;
    case SYS_gettimeofday:
      return written(memory.put(arguments[0], to_timeval(since_epoch)) && memory.put(arguments[1], std::uint64_t{0}));
    case SYS_time:
      return memory.put(arguments[0], since_epoch / 1s) ? since_epoch / 1s : -EFAULT;
    case SYS_alarm: {
      const Duration left = setting_of({Kind::Alarm, 0}, clocks.now).left;
      set({Kind::Alarm, 0}, {static_cast<unsigned>(arguments[0]) * 1s}, clocks.now);
      return std::chrono::ceil<std::chrono::seconds>(left).count();
    }
    case SYS_setitimer:
    case SYS_getitimer:
      return answer_interval_timer(call, memory, clocks.now);
    case SYS_timer_settime:
    case SYS_timer_gettime:
      return answer_timer(Kind::Posix, call.number == SYS_timer_settime, call, memory, clocks);
    case SYS_timerfd_settime:
    case SYS_timerfd_gettime:
      return answer_timer(Kind::Descriptor, call.number == SYS_timerfd_settime, call, memory, clocks);
    case SYS_timer_delete:
      armed_.erase({Kind::Posix, static_cast<int>(arguments[0])});
      return std::nullopt;
    default:
      return std::nullopt;
  }
}

std::optional<long> KernelTimers::answer_interval_timer(const Call& call, const Memory& memory, Time now) {
  if (static_cast<int>(call.arguments[0]) != ITIMER_REAL) return std::nullopt;
  const Key key{Kind::Alarm, 0};
  const Setting before = setting_of(key, now);
  const bool sets = call.number == SYS_setitimer;
  if (sets) {
    const itimerval wanted = memory.get<itimerval>(call.arguments[1]).value_or(itimerval{});
    const auto left = to_duration(wanted.it_value);
    const auto interval = to_duration(wanted.it_interval);
    if (!left || !interval) return -EINVAL;
    set(key, {*left, *interval}, now);
  }
  return written(
      memory.put(call.arguments[sets ? 2 : 1], itimerval{to_timeval(before.interval), to_timeval(before.left)}));
}

std::optional<long> KernelTimers::answer_timer(Kind kind, bool sets, const Call& call, const Memory& memory,
                                               const Clocks& clocks) {
  const Key key{kind, static_cast<int>(call.arguments[0])};
  const std::optional<std::uint64_t> clock = clock_of(key);
  const std::optional<Time> origin = clock ? clocks.origin_of(*clock) : std::nullopt;
  if (!origin) return std::nullopt;
  const Setting before = setting_of(key, clocks.now);
  if (sets) {
    const std::optional<itimerspec> wanted = memory.get<itimerspec>(call.arguments[2]);
    if (!wanted) return -EFAULT;
    const auto left = to_duration(wanted->it_value);
    const auto interval = to_duration(wanted->it_interval);
    if (!left || !interval) return -EINVAL;
    // Setting a descriptor forgets the expirations that have not been read.
    if (const itimerspec off{}; kind == Kind::Descriptor)
      ::timerfd_settime(descriptor_of(process_, key.second).get(), 0, &off, nullptr);
    set(key, {*left, *interval}, (call.arguments[1] & TIMER_ABSTIME) != 0 ? *origin : clocks.now);
    fire_due(clocks.now);
  }
  return written(
      memory.put(call.arguments[sets ? 3 : 1], itimerspec{to_timespec(before.interval), to_timespec(before.left)}));
}

std::optional<std::uint64_t> KernelTimers::clock_of(Key key) const {
  if (key.first == Kind::Posix) return number_after(posix_timer(process_, key.second), "ClockID:");
  return number_after(proc_file(process_, fmt::format("fdinfo/{}", key.second)), "clockid:");
}

KernelTimers::Setting KernelTimers::setting_of(Key key, Time now) const {
  const auto found = armed_.find(key);
  if (found == armed_.end()) return {};
  return {std::max<Duration>(found->second.due - now, 1us), found->second.interval};
}

void KernelTimers::set(Key key, Setting setting, Time origin) {
  armed_.erase(key);
  if (setting.left > 0s) armed_.emplace(key, Armed{origin + setting.left, setting.interval});
}

Time KernelTimers::next() const {
  Time first = Time::max();
  for (const auto& [key, timer] : armed_) first = std::min(first, timer.due);
  return first;
}

void KernelTimers::fire_due(Time now) {
  for (auto each = armed_.begin(); each != armed_.end();) {
    auto& [due, interval] = each->second;
    const std::int64_t times = due > now ? 0 : interval > 0s ? (now - due) / interval + 1 : 1;
    due += times * interval;
    const bool over = times > 0 && (!fire(each->first, static_cast<std::uint64_t>(times)) || interval == 0s);
    each = over ? armed_.erase(each) : std::next(each);
  }
}

bool KernelTimers::fire(Key key, std::uint64_t times) const {
  const auto [kind, id] = key;
  if (kind == Kind::Alarm) return ::kill(process_, SIGALRM) == 0;
  if (kind == Kind::Posix) {
    const std::string description = posix_timer(process_, id);
    if (!description.empty()) send_timer_signal(process_, id, description, times);
    return !description.empty();
  }
  const auto unread = number_after(proc_file(process_, fmt::format("fdinfo/{}", id)), "ticks:");
  times += unread.value_or(0);
  return unread && ::ioctl(descriptor_of(process_, id).get(), kSetTicks, &times) == 0;
}

void KernelTimers::note_exec() {
  std::erase_if(armed_, [](const auto& timer) { return timer.first.first == Kind::Posix; });
}

bool can_fire_timer_descriptors() {
  const wire::Descriptor timer(::timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC));
  const std::uint64_t once = 1;
  return ::ioctl(descriptor_of(::getpid(), timer.get()).get(), kSetTicks, &once) == 0;
}

}  // namespace fauxlet::sim::tracer
