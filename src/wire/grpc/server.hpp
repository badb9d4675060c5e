#pragma once

namespace fauxlet::wire {

/// Serves for as long as it lives. Destroying it closes its socket and connections, and fails the calls under way. It
/// must go before its reactor and its executor do.
class GrpcServer {
 public:
  virtual ~GrpcServer() = default;
};

}  // namespace fauxlet::wire
