#include "sim/clock/tracer/proc.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <filesystem>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::tracer {
namespace {

constexpr time_t kMostSeconds = time_t{100} * 365 * 24 * 3600;

}  // namespace

wire::Descriptor open_proc(pid_t id, std::string_view name, int mode) {
  return wire::Descriptor(::open(fmt::format("/proc/{}/{}", id, name).c_str(), mode | O_CLOEXEC));
}

Memory::Memory(pid_t process) : file_(open_proc(process, "mem", O_RDWR)) {}

bool Memory::read(Address from, void* into, std::size_t size) const {
  return ::pread(file_.get(), into, size, static_cast<off_t>(from)) == static_cast<ssize_t>(size);
}

bool Memory::write(Address to, const void* from, std::size_t size) const {
  return ::pwrite(file_.get(), from, size, static_cast<off_t>(to)) == static_cast<ssize_t>(size);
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
