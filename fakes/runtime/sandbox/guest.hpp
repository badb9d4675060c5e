#pragma once

#include <memory>

#include "fakes/platform/container_streams.hpp"
#include "fakes/runtime/sandbox/process.hpp"

namespace fauxlet::fakes::runtime::sandbox {

/// A command that is run in a container beside its own.
struct Guest {
  std::unique_ptr<ExecSession> session;
  std::weak_ptr<ChildProcess> process;
  /// As `Spawned::listener`.
  wire::Descriptor listener;
};

/// Gives the launch the pipes or the terminal that the request asks for.
Result<Guest> start_guest(wire::Reactor& reactor, Launch launch, ExecRequest request);

}  // namespace fauxlet::fakes::runtime::sandbox
