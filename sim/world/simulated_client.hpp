#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "fauxlet/core/future.hpp"
#include "fauxlet/kube/client.hpp"
#include "sim/executor/virtual_executor.hpp"
#include "sim/world/delays.hpp"
#include "sim/world/faults.hpp"

namespace fauxlet::sim {

class World;

/// The refusal that a fault gives in place of an answer, if it keeps the request from the server.
std::optional<kube::ApiError> injected_refusal(const std::optional<Fault>& fault, const kube::Request& request);
bool ends_component(const std::optional<Fault>& fault);
/// What a client gets when its connection breaks.
kube::ApiError lost_reply();

/// A component's connection to the API server, with the delays and faults of a network.
class SimulatedClient final : public kube::Client {
 public:
  struct Identity {
    ComponentNames names;
    kube::User user;
    std::string agent;
  };

  /// `on_crash_fault` makes a fault of the effect Crash or Reboot happen.
  SimulatedClient(World& world, VirtualExecutor& executor, Identity identity,
                  std::function<void(const Fault&)> on_crash_fault);

  Task<kube::ApiResult<kube::Response>> send(kube::Request request) override;
  Subscription watch(kube::Request request, kube::WatchHandler handler) override;
  Task<kube::ApiResult<kube::Discovery>> discover() override;

 private:
  using Answer = kube::ApiResult<kube::Response>;
  struct Stream;

  /// A request is large, and each coroutine or callback that held it would move it twice.
  using SharedRequest = std::shared_ptr<const kube::Request>;

  Task<Answer> post(SharedRequest request);
  Task<> serve(SharedRequest sent, Promise<Answer> reply);
  void open(const kube::Request& request, const std::shared_ptr<Stream>& stream);
  void forward(const std::shared_ptr<Stream>& stream, const kube::WatchEvent& event);

  World& world_;
  VirtualExecutor& executor_;
  Identity identity_;
  std::function<void(const Fault&)> on_crash_fault_;
  /// Tells this client's links from those of other components, and of this one's other lives.
  std::string link_;
  Delays delays_;
  int watches_ = 0;
};

}  // namespace fauxlet::sim
