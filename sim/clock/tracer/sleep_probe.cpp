#include "sim/clock/tracer/sleep_probe.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <memory>

#include "fauxlet/core/text.hpp"

namespace fauxlet::sim::tracer {
namespace {

using File = SleepProbe::File;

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

/// A compiler may fold the function that waits into either of its callers.
bool waits_for_fuse(std::string_view kernel_function) {
  constexpr std::array kNames{"request_wait_answer", "fuse_request_send", "fuse_simple_request"};
  return std::ranges::any_of(kNames, [&](const char* name) { return contains(kernel_function, name); });
}

bool kernel_is_at_least(const char* release) noexcept {
  utsname system{};
  return ::uname(&system) == 0 && ::strverscmp(&system.release[0], release) >= 0;
}

/// Older kernels still name the place of a thread whose wake-up is on its way.
const bool kPlaceShowsWakeUps = kernel_is_at_least("5.16");

/// The start of a file, with a null after it.
class Line {
 public:
  Line(const SleepProbe::Reader& reader, File file)
      : size_(std::max<ssize_t>(reader(file, {bytes_.data(), bytes_.size() - 1}), 0)) {}

  std::string_view text() const { return {bytes_.data(), static_cast<std::size_t>(size_)}; }
  char* start() { return bytes_.data(); }

 private:
  std::array<char, 256> bytes_{};
  ssize_t size_;
};

SleepProbe::Reader reader_of(pid_t thread) {
  const wire::Descriptor folder = open_proc(thread, fmt::format("task/{}", thread), O_PATH);
  const auto open = [&](const char* name) {
    return wire::Descriptor(::openat(folder.get(), name, O_RDONLY | O_CLOEXEC));
  };
  const auto files = std::make_shared<std::array<wire::Descriptor, 4>>(
      std::array{open("syscall"), open("stat"), open("wchan"), open("schedstat")});
  return [files](File file, std::span<char> into) {
    return ::pread(files->at(static_cast<std::size_t>(file)).get(), into.data(), into.size(), 0);
  };
}

}  // namespace

SleepProbe::SleepProbe(pid_t thread) : reader_(reader_of(thread)) {}

// Most threads have not run since they were last asked, and the two files that show it are the cheap ones.
SleepProbe::Answer SleepProbe::ask(Call& call, bool may_have_run) {
  if (last_call_ && !may_have_run && rests()) {
    call = *last_call_;
    return Answer::Sleeps;
  }
  // An answer is kept under the turns from before all that it rests on, so that any run in between voids it.
  const Line turns(reader_, File::Turns);
  // A kernel that does not count turns shows zeros.
  const bool counted = turns.text().size() > 1 && turns.text().front() != '0';
  if (last_call_ && counted && turns.text() == last_turns_ && rests()) {
    call = *last_call_;
    return Answer::Sleeps;
  }
  const Answer answer = ask_in_full(call);
  last_call_ = answer == Answer::Sleeps ? std::optional(call) : std::nullopt;
  last_turns_ = turns.text();
  return answer;
}

bool SleepProbe::rests() const { return kPlaceShowsWakeUps && Line(reader_, File::Place).text().size() > 1; }

// Neither the call nor the state would do alone. A thread sets its state before it checks whether it must sleep. It
// still shows its call while a wake-up is on its way to an idle processor, and while the kernel cleans up after a kill.
SleepProbe::Answer SleepProbe::ask_in_full(Call& call) const {
  Line registers(reader_, File::Call);
  if (registers.text().starts_with('r')) return Answer::Runs;
  // The call can be read only once the thread has left its processor, and only then does it show a place.
  const Line place(reader_, File::Place);
  if (waits_for_fuse(place.text())) return Answer::Loads;
  const bool readable = !registers.text().empty();
  if (readable) {
    char* rest = registers.start();
    call.number = std::strtol(rest, &rest, 10);
    for (std::uint64_t& argument : call.arguments) argument = std::strtoull(rest, &rest, 16);
    if (kPlaceShowsWakeUps && is_plain_sleep(place.text())) return Answer::Sleeps;
  }
  const Line status(reader_, File::State);
  const std::size_t name_end = status.text().rfind(") ");
  const char state = name_end == std::string::npos ? 'X' : status.text().at(name_end + 2);
  if (state == 'S' && !readable) return Answer::Hidden;
  if (state == 'D' && waits_for_a_process(place.text())) return Answer::Sleeps;
  return contains("StTZ", std::string_view(&state, 1)) ? Answer::Sleeps : Answer::Runs;
}

bool SleepProbe::gone() const {
  char first = 0;
  return reader_(File::Call, {&first, 1}) < 0 && (errno == ESRCH || errno == EBADF);
}

}  // namespace fauxlet::sim::tracer
