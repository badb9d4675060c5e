#pragma once

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/wire/io/descriptor.hpp"
#include "src/wire/io/reactor.hpp"

// Answers chosen system calls of other processes in the kernel's place. A process can have only one seccomp listener,
// so all who want its calls add to one list of handlers.
namespace fauxlet::fakes::runtime::sandbox {

/// A call for which a thread waits. An `index` is that of one of its arguments.
class SystemCall {
 public:
  SystemCall(int listener, const seccomp_notif& notice) : listener_(listener), notice_(notice) {}

  std::uint64_t argument(std::size_t index) const { return notice_.data.args[index]; }
  int integer(std::size_t index) const { return static_cast<int>(argument(index)); }
  /// As this machine numbers it.
  pid_t thread() const { return static_cast<pid_t>(notice_.pid); }
  /// The path of a file in the thread's folder of /proc.
  std::string proc_file(std::string_view name) const;

  /// These reach the memory that the argument points to, and fail if the caller is gone.
  bool read(std::size_t index, void* into, std::size_t size) const { return read_at(argument(index), into, size); }
  bool read_at(std::uint64_t address, void* into, std::size_t size) const;
  bool write(std::size_t index, const void* from, std::size_t size) const;
  std::optional<std::string> text(std::size_t index) const;
  /// The clean, absolute path that the caller means. A relative one starts at the descriptor `directory`, which may
  /// be AT_FDCWD.
  std::optional<std::string> path(int directory, std::size_t index) const;
  /// The same for a descriptor; none for a pipe or a socket.
  std::optional<std::string> path_of_descriptor(int number) const;
  /// Opens an absolute path as the caller sees it. On failure it is empty, and `errno` is set.
  wire::Descriptor open(const std::string& path, int flags) const;

  /// A copy of the descriptor that the argument names; empty if there is none.
  wire::Descriptor descriptor(std::size_t index) const;
  /// Gives the caller a copy of a descriptor, in place of `number` if that is set. Returns its number, or -errno.
  int give(const wire::Descriptor& descriptor, bool close_on_exec, std::optional<int> number = std::nullopt) const;

 private:
  /// While the call waits, its thread's ID cannot have passed to another.
  bool waits() const;

  int listener_;
  seccomp_notif notice_;
};

/// The lines "NAME: 1 2" of a file such as /proc/1/status, in which a leading 0 means octal.
class ProcFields {
 public:
  explicit ProcFields(const std::string& file);

  /// How many numbers the line has, and the last of them or else 0.
  std::size_t count(std::string_view name) const { return numbers(name).size(); }
  std::int64_t number(std::string_view name) const;

 private:
  std::vector<std::int64_t> numbers(std::string_view name) const;

  std::string text_;
};

/// What the call returns, with a failure as -errno. None leaves it to the next handler, and at last to the kernel.
using Answer = std::optional<std::int64_t>;

/// Narrows a handler to the calls in which the low half of one argument has any of the bits of `value`, or equals it.
/// The others cost nothing.
struct CallCondition {
  enum class Test : std::uint8_t { AnyBit, Equal };

  std::size_t index = 0;
  Test test = Test::AnyBit;
  std::uint32_t value = 0;
};

struct CallHandler {
  /// Such as SYS_bind.
  long number = 0;
  /// Runs between turns, and must not destroy its interceptor.
  std::function<Answer(const SystemCall&)> answer;
  std::optional<CallCondition> condition;
};
using CallHandlers = std::vector<CallHandler>;

/// Holds up the calls that have a handler, in a thread and all that it starts.
class CallFilter {
 public:
  explicit CallFilter(const CallHandlers& handlers);

  /// Returns the listener, or -1 on a system that gives none. It only makes system calls, so a forked child may call
  /// it. A caller without CAP_SYS_ADMIN loses the right to gain privileges, as the kernel demands.
  int install() const;

 private:
  std::vector<sock_filter> code_;
};

class CallInterceptor {
 public:
  /// `listener` is from the filter of these handlers. While `is_active` is set and false, the kernel gets every call.
  CallInterceptor(wire::Reactor& reactor, wire::Descriptor listener, CallHandlers handlers,
                  std::function<bool()> is_active = nullptr);
  CallInterceptor(const CallInterceptor&) = delete;
  CallInterceptor& operator=(const CallInterceptor&) = delete;
  ~CallInterceptor() = default;

  /// Whether every process under the filter has ended.
  bool finished() const { return !called_; }
  /// Leaves the waiting calls, and all later ones, to the kernel. Call it again and again once the reactor has stopped.
  void let_through();

 private:
  /// False if no call was waiting.
  bool answer_next();
  Answer ask_handlers(const seccomp_notif& notice) const;

  wire::Descriptor listener_;
  CallHandlers handlers_;
  std::function<bool()> is_active_;
  wire::Handle called_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
