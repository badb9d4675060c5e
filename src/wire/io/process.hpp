#pragma once

#include <csignal>
#include <functional>
#include <list>
#include <optional>
#include <string_view>

#include "fauxlet/core/subscription.hpp"
#include "src/wire/io/reactor.hpp"
#include "src/wire/io/spawn.hpp"

namespace fauxlet::wire {

struct ChildExit {
  /// As a shell has it: 128 plus the signal, if one ended it.
  int code = 0;
  int signal = 0;
};

/// Looks after a child: passes on what it prints, and reaps it. Destroying this, which a callback may do, kills it.
class ChildProcess {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  /// `on_exit` comes after all that the child has printed.
  ChildProcess(Reactor& reactor, int pid, Descriptor handle, std::function<void(ChildExit)> on_exit);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  int pid() const { return pid_; }
  void read(Descriptor source, Sink sink);
  /// While its output is held, nothing is read unless it ends.
  void hold_output(bool held);

  bool running() const { return !exit_; }
  /// Signals its process group, or the child alone if it leads none. Does nothing once it is reaped.
  void kill(int signal = SIGKILL);
  /// What it has started in its group then does not outlive it.
  void kill_group_on_exit() { kills_group_ = true; }
  /// Blocks until it has ended. `on_exit` still follows.
  void reap();
  /// For when the reactor is polled no more: throws away what it has printed, and tells whether it has ended.
  bool drain();

 private:
  struct Output {
    Descriptor source;
    Sink sink;
    Handle readable;
  };

  /// The number of bytes that there were.
  static std::size_t pass_on(Output& output);
  void watch(Output& output);
  void finish();

  Reactor& reactor_;
  int pid_;
  Descriptor handle_;
  std::function<void(ChildExit)> on_exit_;
  std::optional<ChildExit> exit_;
  bool kills_group_ = false;
  std::list<Output> outputs_;
  Handle ended_;
  Subscription alive_ = Subscription::open();
};

}  // namespace fauxlet::wire
