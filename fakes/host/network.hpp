#pragma once

#include <map>
#include <memory>
#include <string>

#include "fakes/host/peer.hpp"
#include "fauxlet/core/ports.hpp"

namespace fauxlet::fakes::host {

struct PortBinding {
  /// The component that listens.
  std::string program;
  std::shared_ptr<Peer> peer;
  PortService service;
  /// An outside program holds it, and answers on a real socket.
  bool real = false;
};

/// The TCP ports of a node or of a pod.
class Network {
 public:
  explicit Network(std::string address) : address_(std::move(address)) {}

  const std::string& address() const { return address_; }
  /// Null if the port is free.
  const PortBinding* holder(int port) const;
  /// The port must be free.
  void bind(int port, PortBinding binding) { ports_.insert_or_assign(port, std::move(binding)); }
  /// The error reads "dial tcp ADDRESS:PORT: connect: connection refused".
  Result<PortBinding> connect(int port) const;

 private:
  std::string address_;
  std::map<int, PortBinding> ports_;
};

/// A port, and a client that waits for it so long. Errors read as Go's clients word them.
struct PortCall {
  Platform* platform = nullptr;
  Executor* caller = nullptr;
  std::shared_ptr<Network> network;
  int port = 0;
  Duration timeout{};
};

Task<Result<HttpResponse>> call_http(PortCall call, HttpRequest request);
/// Whether the service is serving.
Task<Result<bool>> call_grpc_health(PortCall call, std::string service);

}  // namespace fauxlet::fakes::host
