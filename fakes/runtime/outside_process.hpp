#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "fakes/host/host.hpp"
#include "fakes/host/network.hpp"
#include "fakes/runtime/container.hpp"
#include "fakes/runtime/sandbox/container_sandbox.hpp"

namespace fauxlet::fakes::runtime {

/// An outside program as the process of a container, and as a component of the world.
class OutsideProcess final : public host::RunningProgram {
 public:
  /// Each comes in a turn of its own, and never once the process is destroyed.
  struct Handlers {
    std::function<void()> on_started;
    std::function<void(const Error&)> on_start_error;
    std::function<void(int code)> on_exit;
  };

  /// The sandbox must have its real network. The container must outlive the process.
  static Result<std::unique_ptr<OutsideProcess>> start(Container& container, const Sandbox& sandbox, host::Host& host,
                                                       Handlers handlers);

  void terminate() override;
  sandbox::ContainerSandbox& container_sandbox() { return *container_sandbox_; }

 private:
  OutsideProcess(host::Host& host, host::ProcessSpec spec);

  sandbox::ContainerSandbox::Handlers enclosure_handlers(ContainerLog& log, Handlers handlers);
  bool held_by_builtin(int port) const;
  void on_bind(int port, bool bound);

  host::Host& host_;
  host::ProcessSpec spec_;
  std::unique_ptr<Component> component_;
  Subscription traced_log_;
  /// Keeps its entries among the node's ports.
  Subscription holding_ports_ = Subscription::open();
  bool entered_ = false;
  bool terminating_ = false;
  std::unique_ptr<sandbox::ContainerSandbox> container_sandbox_;
};

}  // namespace fauxlet::fakes::runtime
