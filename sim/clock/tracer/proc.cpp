#include "sim/clock/tracer/proc.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <cstdlib>
#include <cstring>
#include <filesystem>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::tracer {
namespace {

constexpr time_t kMostSeconds = time_t{100} * 365 * 24 * 3600;

wire::Descriptor open_proc(pid_t id, std::string_view name, int mode) {
  return wire::Descriptor(::open(fmt::format("/proc/{}/{}", id, name).c_str(), mode | O_CLOEXEC));
}

/// These waits of the kernel look like one for a disk, but are for a seccomp listener or for the child of a vfork.
bool waits_for_a_process(std::string_view kernel_function) {
  return contains(kernel_function, "seccomp") || contains(kernel_function, "vfork") ||
         kernel_function == "kernel_clone";
}

/// The waits for a futex and for epoll, by the names that they have in one build of the kernel or another.
bool is_plain_sleep(std::string_view kernel_function) {
  constexpr std::array kNames{"__futex_wait", "futex_do_wait", "futex_wait_queue", "do_epoll_wait", "ep_poll"};
  return std::ranges::count(kNames, kernel_function) > 0;
}

bool kernel_is_at_least(const char* release) noexcept {
  utsname system{};
  return ::uname(&system) == 0 && ::strverscmp(&system.release[0], release) >= 0;
}

/// Older kernels still name the place of a thread whose wake-up is on its way.
const bool kPlaceShowsWakeUps = kernel_is_at_least("5.16");

/// The start of a file of /proc, as it is now.
class Line {
 public:
  explicit Line(const wire::Descriptor& file)
      : size_(std::max<ssize_t>(::pread(file.get(), bytes_.data(), bytes_.size() - 1, 0), 0)) {}

  std::string_view text() const { return {bytes_.data(), static_cast<std::size_t>(size_)}; }
  char* start() { return bytes_.data(); }

 private:
  std::array<char, 256> bytes_{};
  ssize_t size_;
};

}  // namespace

Memory::Memory(pid_t process) : file_(open_proc(process, "mem", O_RDWR)) {}

bool Memory::read(Address from, void* into, std::size_t size) const {
  return ::pread(file_.get(), into, size, static_cast<off_t>(from)) == static_cast<ssize_t>(size);
}

bool Memory::write(Address to, const void* from, std::size_t size) const {
  return ::pwrite(file_.get(), from, size, static_cast<off_t>(to)) == static_cast<ssize_t>(size);
}

SleepProbe::SleepProbe(pid_t thread) {
  const wire::Descriptor folder = open_proc(thread, fmt::format("task/{}", thread), O_PATH);
  const auto file = [&](const char* name) {
    return wire::Descriptor(::openat(folder.get(), name, O_RDONLY | O_CLOEXEC));
  };
  call_ = file("syscall");
  state_ = file("stat");
  place_ = file("wchan");
  turns_ = file("schedstat");
}

// Most threads have not run since they were last asked, and the two files that show it are the cheap ones.
SleepProbe::Answer SleepProbe::ask(Call& call, bool may_have_run) {
  const Line place(place_);
  const bool rests = kPlaceShowsWakeUps && place.text().size() > 1;
  if (rests && last_call_ && !may_have_run) {
    call = *last_call_;
    return Answer::Sleeps;
  }
  const Line turns(turns_);
  // A kernel that does not count turns shows zeros.
  const bool counted = turns.text().size() > 1 && turns.text().front() != '0';
  if (rests && counted && last_call_ && turns.text() == last_turns_) {
    call = *last_call_;
    return Answer::Sleeps;
  }
  const Answer answer = ask_in_full(call, place.text());
  last_call_ = answer == Answer::Sleeps ? std::optional(call) : std::nullopt;
  last_turns_ = turns.text();
  return answer;
}

// Neither the call nor the state would do alone. A thread sets its state before it checks whether it must sleep. It
// still shows its call while a wake-up is on its way to an idle processor, and while the kernel cleans up after a kill.
SleepProbe::Answer SleepProbe::ask_in_full(Call& call, std::string_view place) const {
  Line registers(call_);
  if (registers.text().starts_with('r')) return Answer::Runs;
  const bool readable = !registers.text().empty();
  if (readable) {
    char* rest = registers.start();
    call.number = std::strtol(rest, &rest, 10);
    for (std::uint64_t& argument : call.arguments) argument = std::strtoull(rest, &rest, 16);
    if (kPlaceShowsWakeUps && is_plain_sleep(place)) return Answer::Sleeps;
  }
  const Line status(state_);
  const std::size_t name_end = status.text().rfind(") ");
  const char state = name_end == std::string::npos ? 'X' : status.text().at(name_end + 2);
  if (state == 'S' && !readable) return Answer::Hidden;
  if (state == 'D' && waits_for_a_process(place)) return Answer::Sleeps;
  return contains("StTZ", std::string_view(&state, 1)) ? Answer::Sleeps : Answer::Runs;
}

bool SleepProbe::gone() const {
  char first = 0;
  return !call_ || (::pread(call_.get(), &first, 1, 0) < 0 && errno == ESRCH);
}

std::string proc_file(pid_t id, std::string_view name) {
  const wire::Descriptor file = open_proc(id, name, O_RDONLY);
  std::string text;
  std::array<char, 4096> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  for (ssize_t count = 0; (count = ::read(file.get(), buffer.data(), buffer.size())) > 0;)
    text.append(buffer.data(), static_cast<std::size_t>(count));
  return text;
}

std::optional<std::uint64_t> number_after(std::string_view text, std::string_view label, int base) {
  const std::size_t found = text.find(label);
  if (found == std::string_view::npos) return std::nullopt;
  const std::string_view rest = trim(text.substr(found + label.size()));
  std::uint64_t number = 0;
  if (std::from_chars(rest.data(), rest.data() + rest.size(), number, base).ec != std::errc()) return std::nullopt;
  return number;
}

std::string name_of(pid_t process) { return std::string(trim(proc_file(process, "comm"))); }

Duration processor_time(pid_t process) {
  // This is the clock that clock_getcpuclockid names, without its system call.
  const auto clock = static_cast<clockid_t>((~static_cast<unsigned>(process) << 3U) | 2U);
  timespec used{};
  ::clock_gettime(clock, &used);
  return to_duration(used).value_or(0s);
}

wire::Descriptor descriptor_of(pid_t process, int number) {
  const wire::Descriptor handle(static_cast<int>(::syscall(SYS_pidfd_open, process, 0)));
  return wire::Descriptor(static_cast<int>(::syscall(SYS_pidfd_getfd, handle.get(), number, 0)));
}

std::string target_of(pid_t process, int number) {
  std::error_code closed;
  return std::filesystem::read_symlink(fmt::format("/proc/{}/fd/{}", process, number), closed).string();
}

std::optional<Duration> to_duration(const timespec& value) {
  if (value.tv_sec < 0 || value.tv_nsec < 0 || value.tv_nsec >= 1s / 1ns) return std::nullopt;
  return std::min(value.tv_sec, kMostSeconds) * 1s + value.tv_nsec * 1ns;
}

std::optional<Duration> to_duration(const timeval& value) {
  if (value.tv_sec < 0 || value.tv_usec < 0) return std::nullopt;
  return std::min(value.tv_sec, kMostSeconds) * 1s + std::min(value.tv_usec, kMostSeconds) * 1us;
}

timespec to_timespec(Duration length) { return {length / 1s, length % 1s / 1ns}; }

timeval to_timeval(Duration length) { return {length / 1s, length % 1s / 1us}; }

}  // namespace fauxlet::sim::tracer
