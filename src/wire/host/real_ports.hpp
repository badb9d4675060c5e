#pragma once

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "fauxlet/core/executor.hpp"
#include "fauxlet/core/ports.hpp"
#include "src/wire/grpc/server.hpp"
#include "src/wire/io/reactor.hpp"

namespace fauxlet::wire {

/// How one of a program's ports is served.
struct PortBinding {
  /// An IP address; empty for all of them.
  std::string address;
  /// In place of the program's own; 0 takes a free one, which is logged.
  std::optional<int> port;
  /// If set, HTTP is served over TLS with `tls.crt` and `tls.key` from here, which are read again when they change.
  std::string certificate_directory;
};

/// "127.0.0.1:8080", "[::1]:0" or ":8080".
Result<PortBinding> parse_bind_address(std::string_view text);

struct PortOptions {
  /// By the port that the program asks for. Any other is served as it is, on all addresses.
  std::map<int, PortBinding> bindings;
  /// `serve_grpc_health`, in a program that links gRPC.
  std::function<std::unique_ptr<GrpcServer>(Reactor&, Executor&, int listening, std::function<bool(std::string_view)>)>
      grpc_health;
};

/// A port whose subscription is dropped answers nothing more, and is closed within a second or at the next `listen`.
class RealPorts final : public Ports {
 public:
  RealPorts(Reactor& reactor, Executor& executor, PortOptions options);
  RealPorts(const RealPorts&) = delete;
  RealPorts& operator=(const RealPorts&) = delete;
  ~RealPorts() override;

  Result<Subscription> listen(int port, PortService service) override;

 private:
  struct Listener;

  void tend();
  void renew_certificate(Listener& listener);

  Reactor& reactor_;
  Executor& executor_;
  PortOptions options_;
  std::list<std::unique_ptr<Listener>> listeners_;
  Timer next_tending_;
};

}  // namespace fauxlet::wire
