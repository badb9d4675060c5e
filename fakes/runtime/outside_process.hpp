#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/host/network.hpp"
#include "fakes/runtime/container.hpp"
#include "fakes/runtime/hooks.hpp"
#include "fakes/runtime/sandbox/container_sandbox.hpp"
#include "fakes/runtime/sandbox/memory_watch.hpp"

namespace fauxlet::fakes::runtime {

/// An outside program as the process of a container, and as a component of the world.
class OutsideProcess final : public host::RunningProgram {
 public:
  /// Each comes in a turn of its own, and never once the process is destroyed.
  struct Handlers {
    std::function<void()> on_started;
    std::function<void(const Error&)> on_start_error;
    std::function<void(int code)> on_exit;
    /// It comes in place of `on_exit`.
    std::function<void(std::int64_t used_bytes)> on_out_of_memory;
  };

  /// The sandbox must have its real network. The container must outlive the process.
  static Result<std::unique_ptr<OutsideProcess>> start(Container& container, const Sandbox& sandbox, host::Host& host,
                                                       Handlers handlers);

  void terminate() override;
  sandbox::ContainerSandbox& container_sandbox() { return *container_sandbox_; }
  /// Copies the files in a folder of the container's own root to its view.
  void fetch_private_files(const std::string& folder);

 private:
  OutsideProcess(Container& container, const Sandbox& sandbox, host::Host& host, Handlers handlers);

  sandbox::ContainerSandbox::Handlers sandbox_handlers(const sandbox::Blueprint& blueprint);
  /// Goes on with `next` unless a hook fails.
  void run_hooks(std::span<const std::string_view> stages, std::function<void()> next);
  void launch();
  void on_entered();
  void on_exit(int code);
  void fail_start(const Error& error);

  sandbox::CallHandlers system_calls(const sandbox::Blueprint& blueprint);
  CommandResult run_node_command(std::vector<std::string> command_line);
  bool held_by_builtin(int port) const;
  void on_bind(int port, bool bound);
  void follow_node_mounts();
  void apply_missed_mounts();

  Container& container_;
  host::Host& host_;
  std::shared_ptr<sandbox::RealNetwork> network_;
  Handlers handlers_;
  host::ProcessSpec spec_;
  std::unique_ptr<Component> component_;
  Subscription traced_log_;
  /// Keeps its entries among the node's ports.
  Subscription holding_ports_ = Subscription::open();
  Subscription following_mounts_;
  /// What the node has mounted (true) or unmounted, and the container does not show yet.
  std::vector<std::pair<host::MountTable::Entry, bool>> missed_mounts_;
  bool entered_ = false;
  bool terminating_ = false;
  /// Set if it has ended while hooks were running.
  std::optional<int> exit_code_;
  /// Set once it has been killed for its memory.
  std::optional<std::int64_t> excess_bytes_;
  std::unique_ptr<sandbox::ContainerSandbox> container_sandbox_;
  std::optional<sandbox::MemoryWatch> memory_;
  std::unique_ptr<HookRun> hooks_;
};

}  // namespace fauxlet::fakes::runtime
