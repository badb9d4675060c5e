#pragma once

#include <sys/types.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <ctime>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/time.hpp"
#include "src/wire/io/descriptor.hpp"

// These functions ask the kernel about other processes. Any of those may end at any moment.
namespace fauxlet::sim::tracer {

/// An address in another process.
using Address = std::uint64_t;

struct Call {
  long number = -1;
  std::array<std::uint64_t, 6> arguments{};

  bool operator==(const Call&) const = default;
};

/// The memory of a process until its next exec. It can be written even where the process may only read.
class Memory {
 public:
  Memory() = default;
  explicit Memory(pid_t process);

  bool read(Address from, void* into, std::size_t size) const;
  bool write(Address to, const void* from, std::size_t size) const;

  template <class T>
  std::optional<T> get(Address from) const {
    T value{};
    return read(from, &value, sizeof value) ? std::optional<T>(value) : std::nullopt;
  }
  /// Leaves a null address alone, as system calls do with results that are not wanted.
  template <class T>
  bool put(Address to, const T& value) const {
    return to == 0 || write(to, &value, sizeof value);
  }

 private:
  wire::Descriptor file_;
};

wire::Descriptor open_proc(pid_t id, std::string_view name, int mode);
/// A file of /proc/ID; empty if it cannot be read.
std::string proc_file(pid_t id, std::string_view name);
/// The number that follows the first `label` in the text.
std::optional<std::uint64_t> number_after(std::string_view text, std::string_view label, int base = 10);
std::string name_of(pid_t process);
Duration processor_time(pid_t process);
/// A copy of one of its descriptors.
wire::Descriptor descriptor_of(pid_t process, int number);
/// What its descriptor leads to, as "socket:[4711]".
std::string target_of(pid_t process, int number);

/// None for what the kernel would refuse. Centuries are cut short, so that a sum cannot overflow.
std::optional<Duration> to_duration(const timespec& value);
std::optional<Duration> to_duration(const timeval& value);
timespec to_timespec(Duration length);
timeval to_timeval(Duration length);

}  // namespace fauxlet::sim::tracer
