#pragma once

#include <functional>
#include <list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fakes/platform/container_streams.hpp"
#include "fakes/runtime/sandbox/blueprint.hpp"
#include "fakes/runtime/sandbox/console.hpp"
#include "fakes/runtime/sandbox/debugger.hpp"
#include "fakes/runtime/sandbox/sandbox_manager.hpp"
#include "fakes/runtime/sandbox/system_calls.hpp"
#include "src/wire/io/process.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// The processes of one container, under bubblewrap. Destroying it kills them, waits for that, and removes its files.
class ContainerSandbox {
 public:
  /// They run between turns. Only `on_exit` and `on_start_error`, of which one comes last, may destroy the sandbox.
  struct Handlers {
    /// Its file system is made, and its program is about to be executed.
    std::function<void()> on_entered;
    std::function<void(std::string_view bytes)> on_output;
    std::function<void(int code)> on_exit;
    std::function<void(const std::string& why)> on_start_error;
    /// They get the calls of its program and of commands from `exec`, but not those of bubblewrap.
    CallHandlers calls;
  };

  /// Makes its files, in a folder that `id` names. Nothing runs before `launch`.
  static Result<std::unique_ptr<ContainerSandbox>> make(SandboxManager& sandboxes, const std::string& id,
                                                        Blueprint blueprint, std::shared_ptr<RealNetwork> network,
                                                        Handlers handlers);
  ContainerSandbox(const ContainerSandbox&) = delete;
  ContainerSandbox& operator=(const ContainerSandbox&) = delete;
  ~ContainerSandbox();

  Result<> launch();
  /// SIGTERM to its first process, which, as in any container, ignores it unless it has a handler.
  void terminate();
  bool heeds_termination() const;
  void kill();
  bool under_debugger() const { return first_process_ && is_under_debugger(bubblewrap_->pid()); }
  /// As `ChildProcess::drain`.
  bool drain();
  bool leaves_results() const { return blueprint_.leaves_results; }
  bool intercepts_calls() const { return !interceptors_.empty(); }

  /// The folder of this machine that holds what it writes outside its mounts.
  std::string root() const { return folder_ + "/root"; }
  /// What makes up its file system, in order.
  const std::vector<Bind>& mounts() const { return mounts_; }
  /// The path of its own /proc, once it is entered.
  std::string processes() const;
  /// The folder in /proc of its first process, once it is entered.
  std::string first_process() const;
  /// Its program's streams; null before the launch.
  const std::shared_ptr<Console>& console() const { return console_; }
  Result<> set_cpuset(const std::string& cpus) const;
  /// Runs one more command in it.
  Result<std::unique_ptr<ExecSession>> exec(ExecRequest request);

 private:
  ContainerSandbox(SandboxManager& sandboxes, std::string folder, Blueprint blueprint,
                   std::shared_ptr<RealNetwork> network, Handlers handlers);

  Result<> make_files();
  Result<std::vector<std::string>> mount_options(std::vector<wire::Descriptor>& sources) const;
  void intercept(wire::Descriptor listener);
  void on_gate();
  void on_bubblewrap_exit(int code);

  SandboxManager& sandboxes_;
  std::string folder_;
  Blueprint blueprint_;
  std::shared_ptr<RealNetwork> network_;
  Handlers handlers_;

  std::vector<Bind> mounts_;
  std::shared_ptr<wire::ChildProcess> bubblewrap_;
  std::shared_ptr<Console> console_;
  std::list<CallInterceptor> interceptors_;
  /// Those of `exec`. Until they are reaped, the container's first process cannot end.
  std::vector<std::weak_ptr<wire::ChildProcess>> guests_;
  /// Bubblewrap reads a byte from the other end and closes it, just before it executes the program.
  wire::Descriptor gate_;
  wire::Handle gate_closed_;
  /// The /proc folder of its first process; empty until it is entered.
  wire::Descriptor first_process_;
  std::string status_;
  std::string first_output_;
  Subscription starting_;
};

}  // namespace fauxlet::fakes::runtime::sandbox
