#pragma once

#include <memory>
#include <string>

#include "src/wire/io/child.hpp"
#include "src/wire/io/descriptor.hpp"

namespace fauxlet::sim {

class RealWorld;

/// A command of the user's that works against the served cluster, and can find no other. What it starts in its process
/// group ends with it, with this object, and with this process however that dies. What it sends to an address of
/// the cluster goes there, and all else into this machine's network.
class UserCommand {
 public:
  /// Sets the options' environment. An empty `kubeconfig` stands for the run's own.
  static Result<UserCommand> start(RealWorld& real_world, wire::ChildOptions options, std::string kubeconfig = "");

  wire::Child& child() const { return *child_; }

 private:
  wire::Descriptor lifeline_;
  std::unique_ptr<wire::Child> child_;
};

}  // namespace fauxlet::sim
