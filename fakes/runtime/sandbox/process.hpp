#pragma once

#include <functional>
#include <list>
#include <optional>
#include <string_view>

#include "fakes/runtime/sandbox/spawn.hpp"
#include "fauxlet/core/subscription.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// Looks after a child: passes on what it prints, and reaps it. Destroying this, which a callback may do, kills it.
class ChildProcess {
 public:
  using Sink = std::function<void(std::string_view bytes)>;

  /// `on_exit` comes after all that the child has printed, with its code as a shell gives it.
  ChildProcess(wire::Reactor& reactor, int pid, wire::Descriptor handle, std::function<void(int code)> on_exit);
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess();

  int pid() const { return pid_; }
  void read(wire::Descriptor source, Sink sink);
  /// While its output is held, nothing is read unless it ends.
  void hold_output(bool held);

  /// SIGKILL to its process group.
  void kill();
  /// Blocks until it has ended. `on_exit` still follows.
  void reap();
  /// For when the reactor is polled no more: throws away what it has printed, and tells whether it has ended.
  bool drain();

 private:
  struct Output {
    wire::Descriptor source;
    Sink sink;
    wire::Handle readable;
  };

  /// The number of bytes that there were.
  static std::size_t pass_on(Output& output);
  void watch(Output& output);
  void finish();

  wire::Reactor& reactor_;
  int pid_;
  wire::Descriptor handle_;
  std::function<void(int)> on_exit_;
  std::optional<int> code_;
  std::list<Output> outputs_;
  wire::Handle ended_;
  Subscription alive_ = Subscription::open();
};

}  // namespace fauxlet::fakes::runtime::sandbox
