#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "fakes/host/host.hpp"
#include "fakes/runtime/container.hpp"
#include "fakes/runtime/sandbox/container_sandbox.hpp"

namespace fauxlet::fakes::runtime {

/// Runs some of the CDI hooks of an outside program's container, one after another. A hook runs as root among the
/// node's files, reads the container's state on its input, and finds the container's root through the bundle's
/// config.json. Destroying this kills the hook that runs.
class HookRun {
 public:
  using Done = std::function<void(Result<>)>;

  /// `stages` are hook names, in order. `root` has the container's mounts, and is empty once it has stopped. `done`
  /// comes in a later poll, after the last hook or the first that fails, and may destroy this.
  HookRun(const Container& container, std::span<const std::string_view> stages, std::vector<sandbox::Bind> root,
          host::Host& host, std::shared_ptr<sandbox::RealNetwork> network, Done done);

  static bool has_any(const Container& container, std::span<const std::string_view> stages);

 private:
  struct Hook {
    Json spec;
    /// Among those of its stage.
    std::size_t index = 0;
  };

  void run_next();
  Result<sandbox::Blueprint> blueprint_for(const Json& hook);
  void on_failure(const std::string& why);

  sandbox::SandboxManager& sandboxes_;
  host::Host& host_;
  std::shared_ptr<sandbox::RealNetwork> network_;
  std::string container_id_;
  Json bundle_config_;
  std::vector<sandbox::Bind> root_;
  std::deque<Hook> hooks_;
  Done done_;

  std::unique_ptr<sandbox::ContainerSandbox> running_;
  std::string output_;
  /// The first turn, and then each hook's time limit.
  wire::Handle timer_;
  Subscription busy_;
};

}  // namespace fauxlet::fakes::runtime
