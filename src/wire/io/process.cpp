#include "src/wire/io/process.hpp"

#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <utility>

namespace fauxlet::wire {
namespace {

constexpr std::size_t kOutputBytes = std::size_t{64} << 10U;
/// More than a pipe holds, and so the most that can be the child's own last words.
constexpr std::size_t kMostLastBytes = std::size_t{2} << 20U;
constexpr int kSignalled = 128;

}  // namespace

ChildProcess::ChildProcess(Reactor& reactor, int pid, Descriptor handle, std::function<void(ChildExit)> on_exit)
    : reactor_(reactor),
      pid_(pid),
      handle_(std::move(handle)),
      on_exit_(std::move(on_exit)),
      ended_(reactor.on_readable(handle_.get(), [this] { finish(); })) {}

ChildProcess::~ChildProcess() {
  kill();
  reap();
}

void ChildProcess::read(Descriptor source, Sink sink) {
  watch(outputs_.emplace_back(Output{std::move(source), std::move(sink), {}}));
}

void ChildProcess::hold_output(bool held) {
  for (Output& output : outputs_) {
    if (held) output.readable.reset();
    if (!held && !output.readable) watch(output);
  }
}

void ChildProcess::watch(Output& output) {
  output.readable = reactor_.on_readable(output.source.get(), [&output] { pass_on(output); });
}

std::size_t ChildProcess::pass_on(Output& output) {
  std::array<char, kOutputBytes> buffer;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  const ssize_t count = ::read(output.source.get(), buffer.data(), buffer.size());
  if (count <= 0) {
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) output.readable.reset();
    return 0;
  }
  // A copy, since it may destroy the output.
  if (const Sink sink = output.sink) sink({buffer.data(), static_cast<std::size_t>(count)});
  return static_cast<std::size_t>(count);
}

void ChildProcess::finish() {
  ended_.reset();
  if (kills_group_) kill();
  reap();
  const Subscription::Token alive = alive_.token();
  for (Output& output : outputs_) {
    for (std::size_t total = 0, count = 1; count > 0 && total < kMostLastBytes; total += count) {
      count = pass_on(output);
      if (!alive.active()) return;
    }
  }
  outputs_.clear();
  if (on_exit_) std::exchange(on_exit_, nullptr)(exit_.value_or(ChildExit()));
}

void ChildProcess::kill(int signal) {
  if (!exit_ && ::kill(-pid_, signal) != 0) syscall(SYS_pidfd_send_signal, handle_.get(), signal, nullptr, 0);
}

void ChildProcess::reap() {
  if (exit_) return;
  const int status = reactor_.supervisor().reap(pid_);
  exit_ =
      WIFSIGNALED(status) ? ChildExit{kSignalled + WTERMSIG(status), WTERMSIG(status)} : ChildExit{WEXITSTATUS(status)};
}

bool ChildProcess::drain() {
  for (Output& output : outputs_) {
    output.sink = nullptr;
    pass_on(output);
  }
  pollfd ended{handle_.get(), POLLIN, 0};
  return poll(&ended, 1, 0) > 0;
}

}  // namespace fauxlet::wire
