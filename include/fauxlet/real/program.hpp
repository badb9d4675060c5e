#pragma once

// This runs a program of a simulation on a real cluster. Link fauxlet::real, and fauxlet::wire_rpc for gRPC.

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fauxlet/core/process.hpp"
#include "fauxlet/plugin/links.hpp"

namespace fauxlet::wire {

class Reactor;

/// Serves for as long as it lives. Destroying it closes its socket and connections, and fails the calls under way. It
/// must go before its reactor and its executor do.
class GrpcServer {
 public:
  virtual ~GrpcServer() = default;
};

/// Says how one of a program's ports is served.
struct PortBinding {
  /// This is an IP address, or empty for all of them.
  std::string address;
  /// This takes the place of the program's own; 0 takes a free one, which is logged.
  std::optional<int> port;
  /// If set, HTTP is served over TLS with `tls.crt` and `tls.key` from here, which are read again when they change.
  std::string certificate_directory;
};

struct PortOptions {
  /// These are found by the port that the program asks for. Any other is served as it is, on all addresses.
  std::map<int, PortBinding> bindings;
  /// A program that answers gRPC probes sets this to `serve_grpc_health`.
  std::function<std::unique_ptr<GrpcServer>(Reactor&, Executor&, int listening, std::function<bool(std::string_view)>)>
      grpc_health;
};

/// A program of the kind that a simulation runs, and what it needs of the real world.
struct RealProgram {
  /// This is its user agent and field manager.
  std::string name;
  Program program;
  /// These are as in a container. `--kubeconfig` and `--context` are taken out of `args` if it uses the API.
  std::vector<std::string> command;
  std::vector<std::string> args;
  /// If so, it does not start without a way to the API server.
  bool uses_api = true;
  PortOptions ports;
  /// A plugin sets this to `make_links`. The links are destroyed after its frames.
  std::function<std::unique_ptr<plugin::Links>(Reactor&, Executor&)> links;
};

/// Runs it with the real side of every seam, logging to standard error, and gives its exit code. SIGTERM and SIGINT
/// open `Process::stopping`; a second SIGINT ends it at once.
int run_program(RealProgram real);

/// Speaks gRPC and ttrpc on this machine's Unix sockets. The result must go before its reactor and its executor do.
std::unique_ptr<plugin::Links> make_links(Reactor& reactor, Executor& executor);

/// Answers `grpc.health.v1.Health/Check`. Takes over the listening socket.
std::unique_ptr<GrpcServer> serve_grpc_health(Reactor& reactor, Executor& executor, int listening,
                                              std::function<bool(std::string_view service)> serving);

}  // namespace fauxlet::wire
