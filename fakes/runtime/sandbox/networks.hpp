#pragma once

#include <sys/socket.h>

#include <string>

#include "fauxlet/core/result.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// A network namespace, which lasts while this or a process in it does. It must not outlive its hub.
class RealNetwork {
 public:
  RealNetwork(int users, wire::Descriptor space) : users_(users), space_(std::move(space)) {}

  /// The user namespace that owns it, which is to be joined first.
  int users() const { return users_; }
  int space() const { return space_.get(); }

  /// An unused socket in it, which does not block.
  Result<wire::Descriptor> socket(int type, int family = AF_INET, int protocol = 0) const;
  bool holds(const wire::Descriptor& socket) const;
  /// As `wire::connect_tcp` and `wire::listen_tcp`.
  Result<wire::Descriptor> connect(const std::string& address, int port) const;
  Result<wire::Descriptor> listen(const std::string& address, int port) const;

 private:
  int users_;
  wire::Descriptor space_;
};

/// The router of a cluster: a network that has every Service's address, a link to each pod and node, and none to this
/// machine's.
class Hub {
 public:
  static Result<Hub> make();

  const RealNetwork& network() const { return network_; }
  /// A new network with this address, in which anyone may bind any port.
  Result<RealNetwork> attach(const std::string& address);

 private:
  Hub(wire::Descriptor users, wire::Descriptor space, wire::Descriptor routing)
      : users_(std::move(users)), network_(users_.get(), std::move(space)), routing_(std::move(routing)) {}

  wire::Descriptor users_;
  RealNetwork network_;
  wire::Descriptor routing_;
  int last_device_ = 1000;
};

}  // namespace fauxlet::fakes::runtime::sandbox
